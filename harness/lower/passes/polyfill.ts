/**
 * Leaves only operations that the dialect can spell. The others, and those that need a guard, become calls
 * of functions that this pass adds, one for each overload in use.
 */
import * as b from '../../kernel/build.ts';
import { NotSupportedError } from '../../kernel/errors.ts';
import type { Block, Expression, ExpressionOf, FunctionDeclaration, Sym } from '../../kernel/ir.ts';
import { sameType, scalarOf, type Type, typeName, u32, withScalar } from '../../kernel/types.ts';
import { compile } from '../../wgsl/compile.ts';
import { type Dialect, spellingOf } from '../dialects/dialect.ts';
import { INTERNAL_PREFIX, type Pass, rewriteFunction } from '../program.ts';
import { madeOf, type Signature, signatureOf, typeTag } from '../signature.ts';
import { componentsOf, componentwise, isComponentwise } from './componentwise.ts';
import { definitionOf, GUARDS } from './definitions.ts';
import { foldFunction, restsOnFloats } from './fold-constants.ts';

const trustedConstant = (arg: Expression): Expression['constant'] =>
  arg.constant === undefined || restsOnFloats(arg) ? undefined : arg.constant;

/** WGSL text, or IR built over the parameters. */
type Body = string | ((parameters: readonly Expression[]) => Block);

export function polyfill(dialect: Dialect): Pass {
  return (program) => {
    const added = new Map<string, FunctionDeclaration>();

    const call = (signature: Signature, args: readonly Expression[], body: Body): Expression => {
      const name = functionName(signature);
      if (!added.has(name)) added.set(name, rewrite({ ...declare(signature, body), name }));
      return { kind: 'call', callee: name, type: signature.result, args };
    };

    const operation = (expression: ExpressionOf<'operation'>, caller: string): Expression => {
      const { args } = expression;
      const signature = signatureOf(expression);
      if (isIdentity(signature)) return args[0]!;
      const isNative = signature.name === 'arrayLength' || spellingOf(dialect, signature) !== undefined;
      // Inside its own guard, an operation is the target's.
      const needsGuard = isNative && caller !== functionName(signature);
      const guard = needsGuard ? GUARDS[signature.name]?.(signature, args.map(trustedConstant)) : undefined;
      if (isNative && !guard) return expression;

      const byComponent: Body | undefined = isComponentwise(signature)
        ? (parameters) => componentwise(signature, parameters)
        : undefined;
      const whole = guard ?? definitionOf(signature);
      const body = dialect.vectorArithmetic ? (whole ?? byComponent) : (byComponent ?? whole);
      if (!body)
        throw new NotSupportedError(`${dialect.name} has no ${signature.name}`, undefined, expression.at);
      return call(signature, args, body);
    };

    /** A swizzle or a vector constructor, as a constructor from scalars. */
    const gather = (name: string, type: Type, args: readonly Expression[], picks?: readonly number[]) =>
      call(signatureOf({ kind: 'operation', name, type, args }), args, (parameters) => {
        const parts = parameters.flatMap(componentsOf);
        return [{ kind: 'return', value: b.construct(type, ...(picks?.map((i) => parts[i]!) ?? parts)) }];
      });

    const construct = (expression: ExpressionOf<'construct'>): Expression => {
      const { type, args } = expression;
      if (args.length === 1 && sameType(args[0]!.type, type)) return args[0]!;
      if (type.kind !== 'vector' || args.length === 0 || args.length === type.width) return expression;
      if (args.length > 1) return dialect.swizzles ? expression : gather('make', type, args);
      if (dialect.vectorArithmetic) return expression;
      const picks = Array.from({ length: type.width }, () => 0);
      if (args[0]!.kind !== 'literal') return gather('make', type, args, picks);
      return { ...expression, args: picks.map(() => args[0]!) };
    };

    const rewrite = (declaration: FunctionDeclaration): FunctionDeclaration =>
      rewriteFunction(declaration, {
        expression: (expression) => {
          if (expression.kind === 'operation') return operation(expression, declaration.name);
          if (expression.kind === 'construct') return construct(expression);
          if (expression.kind !== 'swizzle' || expression.components.length === 1 || dialect.swizzles) {
            return expression;
          }
          const { type, base, components } = expression;
          return gather(components.map((i) => 'xyzw'[i]).join(''), type, [b.load(base)], components);
        },
      });

    const functions = program.functions.map(rewrite);
    return { ...program, functions: [...added.values(), ...functions] };
  };
}

function isIdentity({ name, parameters: [type], result }: Signature): boolean {
  if (name === 'abs') return madeOf(type, 'u32');
  return ['convert', 'bitcast', 'all', 'any'].includes(name) && sameType(type, result);
}

/** Such as `divide_i32`, `mix_vec3f_vec3f_f32` and `convert_u32_f32`. */
function functionName({ name, parameters, result }: Signature): string {
  const tags = parameters.map(typeTag);
  while (tags.length > 1 && tags.at(-1) === tags.at(-2)) tags.pop();
  if (['convert', 'bitcast', 'make'].includes(name)) tags.unshift(typeTag(result));
  return INTERNAL_PREFIX + [name.replaceAll('-', '_'), ...tags].join('_');
}

function declare(signature: Signature, body: Body): FunctionDeclaration {
  if (typeof body === 'string') return compileDefinition(signature, body);
  const symbols = signature.parameters.map((type, i): Sym => ({ kind: 'parameter', name: 'abcd'[i]!, type }));
  return {
    kind: 'function',
    name: signature.name,
    parameters: symbols.map((symbol) => ({ symbol })),
    result: signature.result,
    body: body(symbols.map(b.name)),
  };
}

const compiled = new Map<string, FunctionDeclaration>();

function compileDefinition({ parameters, result }: Signature, body: string): FunctionDeclaration {
  const [first] = parameters;
  const aliases = {
    T: first,
    E: scalarOf(first)!,
    R: result,
    U: first.kind === 'matrix' ? u32 : withScalar(first, u32),
  };
  const text = `enable f16;
    ${Object.entries(aliases)
      .map(([name, type]) => `alias ${name} = ${typeName(type)};`)
      .join(' ')}
    fn f(${parameters.map((type, i) => `${'abcd'[i]}: ${typeName(type)}`)}) -> R { ${body} }`;
  if (!compiled.has(text)) {
    compiled.set(
      text,
      foldFunction(compile(text).declarations.find(({ kind }) => kind === 'function') as FunctionDeclaration),
    );
  }
  return compiled.get(text)!;
}
