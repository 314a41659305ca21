/**
 * The typed IR: a tree that keeps the forms of the WGSL source (`for` and `while`, compound assignment,
 * unsuffixed literals, unevaluated constant expressions), because compilers get each of them wrong in its
 * own way.
 *
 * Invariants:
 * - Nodes are immutable plain data. A rewrite builds new nodes and keeps the symbols.
 * - Every expression has its type. What WGSL does implicitly is a node: `load` reads a reference and
 *   `materialize` converts an abstract value. So operands always have exactly their overload's types.
 * - Operands are evaluated left to right, and calls may have effects. An assignment evaluates its target,
 *   then (if compound) loads it, then evaluates its value.
 * - A name points at its symbol by identity. Functions and structs go by name, unique in the module.
 * - Only the front end sets `constant` and `at`. IR from a generator or the shrinker gets them by being
 *   printed and compiled, so the reference always runs the text that the backends get.
 */
import type { StructType, Type } from './types.ts';
import type { ScalarValue, Value } from './values.ts';

/** A place in the source. Both count from 1; the column counts code points. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A declared name. The type of a `var` is a reference, which holds its address space and access. */
export interface Sym {
  readonly kind: 'var' | 'let' | 'const' | 'override' | 'parameter';
  readonly name: string;
  readonly type: Type;
}

type ExpressionNode =
  /** Generators may make negative literals; the printer spells them so that value and type survive. */
  | { readonly kind: 'literal'; readonly value: ScalarValue; readonly spelling?: string }
  | { readonly kind: 'name'; readonly symbol: Sym }
  | { readonly kind: 'load'; readonly operand: Expression }
  | { readonly kind: 'materialize'; readonly operand: Expression }
  /** A row of the operation table: an operator, a builtin, `convert` (as in `f32(x)`) or `bitcast`. */
  | { readonly kind: 'operation'; readonly name: string; readonly args: readonly Expression[] }
  | {
      readonly kind: 'logical';
      readonly operator: '&&' | '||';
      readonly left: Expression;
      readonly right: Expression;
    }
  /** Builds a value from parts of its own scalar type; no parts gives zero. `inferred`: `vec3(...)`. */
  | { readonly kind: 'construct'; readonly args: readonly Expression[]; readonly inferred?: boolean }
  | { readonly kind: 'call'; readonly callee: string; readonly args: readonly Expression[] }
  /** `index`, `member` and a one-component `swizzle` of a reference give a reference. */
  | { readonly kind: 'index'; readonly base: Expression; readonly index: Expression }
  | { readonly kind: 'member'; readonly base: Expression; readonly member: string }
  | { readonly kind: 'swizzle'; readonly base: Expression; readonly components: readonly number[] }
  | { readonly kind: 'address'; readonly operand: Expression }
  /** `implicit`: the source has `p.x` or `p[i]` for `(*p).x` or `(*p)[i]`. */
  | { readonly kind: 'deref'; readonly operand: Expression; readonly implicit?: boolean };

export type Expression = ExpressionNode & {
  readonly type: Type;
  /**
   * The value of a const-expression, and in a `Kernel` of an override-expression too. Where floats were
   * computed on the way it is only the nominal value: WGSL lets a compiler be as inexact as a device.
   */
  readonly constant?: Value;
  readonly at?: Position;
};

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

export interface DiagnosticFilter {
  readonly severity: 'error' | 'warning' | 'info' | 'off';
  readonly rule: string;
}

export type Block = readonly Statement[];

export interface SwitchClause {
  readonly selectors: readonly (Expression | 'default')[];
  readonly body: Block;
}

/** `var`, `let`, `const` or `override`, in a function or at module scope. */
interface Declare {
  readonly kind: 'declare';
  readonly symbol: Sym;
  readonly init?: Expression;
  /** The source states the type even though `init` would give it. */
  readonly annotated?: boolean;
  readonly group?: number;
  readonly binding?: number;
  /** `@id` of an override. */
  readonly id?: number;
}

interface ConstAssert {
  readonly kind: 'assert';
  readonly condition: Expression;
}

type StatementNode =
  | Declare
  | ConstAssert
  | { readonly kind: 'block'; readonly body: Block }
  /** With `operation`, a binary operator's name in the table, it is a compound assignment. */
  | {
      readonly kind: 'assign';
      readonly target: Expression;
      readonly value: Expression;
      readonly operation?: string;
    }
  | { readonly kind: 'increment'; readonly target: Expression; readonly by: 1 | -1 }
  | { readonly kind: 'phony'; readonly value: Expression }
  /** A `call` or an `operation`, for its effect. */
  | { readonly kind: 'evaluate'; readonly call: Expression }
  /** `else if` is an `otherwise` that holds one `if`. An empty `otherwise` is `else {}`. */
  | { readonly kind: 'if'; readonly condition: Expression; readonly body: Block; readonly otherwise?: Block }
  | { readonly kind: 'switch'; readonly selector: Expression; readonly clauses: readonly SwitchClause[] }
  /** `continuing` and `breakIf` see the declarations of `body`; `breakIf` sees those of `continuing`. */
  | {
      readonly kind: 'loop';
      readonly body: Block;
      readonly continuing?: Block;
      readonly breakIf?: Expression;
    }
  | {
      readonly kind: 'for';
      readonly init?: Statement;
      readonly condition?: Expression;
      readonly update?: Statement;
      readonly body: Block;
    }
  | { readonly kind: 'while'; readonly condition: Expression; readonly body: Block }
  | { readonly kind: 'break' }
  | { readonly kind: 'continue' }
  | { readonly kind: 'return'; readonly value?: Expression };

export type Statement = StatementNode & {
  readonly diagnostics?: readonly DiagnosticFilter[];
  readonly at?: Position;
};

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;

export interface Parameter {
  readonly symbol: Sym;
  readonly builtin?: string;
}

export interface FunctionDeclaration {
  readonly kind: 'function';
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly result: Type;
  readonly body: Block;
  /** Present exactly on compute entry points: one to three expressions. */
  readonly workgroupSize?: readonly Expression[];
  readonly mustUse?: boolean;
  readonly diagnostics?: readonly DiagnosticFilter[];
  readonly at?: Position;
}

export type Declaration =
  | StatementOf<'declare' | 'assert'>
  | FunctionDeclaration
  | { readonly kind: 'struct'; readonly type: StructType; readonly at?: Position }
  /** The front end resolves aliases away; only generators declare them. */
  | { readonly kind: 'alias'; readonly name: string; readonly type: Type; readonly at?: Position };

/** A WGSL module, less its render entry points. Declarations are in source order. */
export interface Module {
  readonly enables: readonly string[];
  readonly requires: readonly string[];
  readonly diagnostics: readonly DiagnosticFilter[];
  readonly declarations: readonly Declaration[];
  /** From the front end: the language extensions that the source uses or `requires`. */
  readonly languageFeatures?: readonly string[];
  /** From the front end: the names of the declarations that it parsed, but did not check in full. */
  readonly unchecked?: readonly string[];
  /** From the front end: compute entry points left out because they need what is not covered. */
  readonly unsupported?: readonly {
    readonly name: string;
    readonly reason: string;
    readonly at?: Position;
  }[];
}

export type Triple = readonly [number, number, number];

/** A buffer variable that an entry point statically uses. */
export interface Resource {
  readonly symbol: Sym;
  readonly group: number;
  readonly binding: number;
  readonly usage: 'uniform' | 'read' | 'read_write';
  /** The variable's store type. */
  readonly type: Type;
}

/** One entry point of a valid module with its overrides fixed: what the reference runs and `lower` takes. */
export interface Kernel {
  /** Just what the entry point reaches, each declaration after those that it uses. */
  readonly module: Module;
  readonly entryPoint: FunctionDeclaration;
  readonly workgroupSize: Triple;
  /** Ordered by group, then binding. */
  readonly resources: readonly Resource[];
  /** Workgroup memory as WebGPU counts it against `maxComputeWorkgroupStorageSize`. */
  readonly workgroupBytes: number;
  /** The language extensions that the whole source module uses, whether or not it `requires` them. */
  readonly languageFeatures: readonly string[];
  /** Those of the whole source module. */
  readonly unchecked?: Module['unchecked'];
}
