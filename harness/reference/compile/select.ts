/** Without bounds, a NaN blurs all that its invocation goes on to store. One that a `select` discards need not. */
import type { Expression } from '../../kernel/ir.ts';
import { operationNamed } from '../../kernel/operations/index.ts';
import { contains } from '../../kernel/walk.ts';
import { type Argument, compileArguments } from './expressions.ts';
import type { Scope } from './scope.ts';

/** Whether a value could leave by another way than as the result. */
function mayLeak(expression: Expression): boolean {
  if (expression.kind === 'call') return true;
  if (expression.kind !== 'operation' || expression.name === 'arrayLength') return false;
  return !operationNamed(expression.name)!.meaning;
}

export function compileSelectArguments(scope: Scope, args: readonly Expression[]): Argument[] {
  if (args.some((arg) => contains(arg, mayLeak))) return compileArguments(scope, args);
  const { out } = scope;
  const [before, ...blurs] = [out.name(), out.name(), out.name()];
  out.aside(`var ${before}=s.blur;`);
  const values = blurs.flatMap((blur, i) => {
    const value = compileArguments(scope, [args[i]!]);
    out.aside(`var ${blur}=s.blur;s.blur=${before};`);
    return value;
  });
  const [condition] = compileArguments(scope, [args[2]!]) as [Argument];
  blurs.forEach((blur, i) => {
    const taken = condition.value.map((atom) => `${atom}!==${i === 0}`).join('||');
    out.aside(`if(${blur}!==${before}&&(${taken}))s.blur=${blur};`);
  });
  return [...values, condition];
}
