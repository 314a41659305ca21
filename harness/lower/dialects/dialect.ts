import type { Kernel, Triple } from '../../kernel/ir.ts';
import type {
  AddressSpace,
  AtomicType,
  MatrixType,
  ScalarType,
  Type,
  VectorType,
} from '../../kernel/types.ts';
import { type Code, type Typed, typed } from '../print/code.ts';
import type { Output } from '../print/output.ts';
import { hasMatrix, type Signature } from '../signature.ts';

/** Writes one operation. It may use each argument once, since that may be costly. */
export type Spelling = (args: readonly [Typed, Typed, Typed], result: Type, out: Output) => Code;

/** The spelling of an overload, where the target has one. */
export type Row = (signature: Signature) => Spelling | undefined;

export type Rows = Readonly<Record<string, Row>>;

/** All that differs between the targets. */
export interface Dialect {
  /** For messages. */
  readonly name: string;
  readonly options: readonly string[];
  readonly preamble: readonly string[];
  /** Throws `NotSupportedError` for a kernel that no choice of operations could express. */
  refuse?(kernel: Kernel): void;

  /** Builtins take vectors, and one scalar constructs a vector. */
  readonly vectorArithmetic: boolean;
  /** `v.zyx`, and vectors among a constructor's arguments. */
  readonly swizzles: boolean;
  readonly operations: Rows;
  /** A ballot's bits past the subgroup's size are undefined. */
  readonly hasStrayBallotBits?: boolean;
  /** A target without matrices has structs of columns. */
  readonly matrixOperations?: Rows;
  matrixName?(type: MatrixType, out: Output): string;

  typeName(type: ScalarType | VectorType | AtomicType, out: Output): string;
  /** A three-component vector with no padding, and the conversions to and from it. */
  readonly packedVector: {
    typeName(type: VectorType, out: Output): string;
    pack(value: Code, type: VectorType, out: Output): Code;
    unpack(value: Code, type: VectorType, out: Output): Code;
  };
  readonly addressSpaces: Readonly<Record<AddressSpace, string>>;
  readonly workgroupVariable: string;
  struct(name: string, body: string): string;

  /** Converts a value, as a C cast does. */
  cast(value: Code, to: Type, out: Output): Code;
  /** Between `i32` and `u32`, or their vectors. */
  changeSign(value: Code, to: Type, out: Output): Code;
  vector(type: VectorType, parts: readonly Typed[], out: Output): Code;
  /** A struct from its initialisers; with none, zero. */
  aggregate(typeName: string, initialisers: string): Code;
  /** A struct or array is built in a function, so that it is never a constant literal, and so indexed too. */
  readonly constructsByCall?: boolean;

  readonly functionPrefix: string;
  kernelPrefix(workgroupSize: Triple): string;
  /** Decorates the declaration of a kernel argument. */
  argument?(declaration: string, kind: 'buffer' | 'length', index: number): string;
  readonly builtinValues: Readonly<Record<string, (out: Output) => Code | { readonly attribute: string }>>;
}

export function spellingOf(dialect: Dialect, signature: Signature): Spelling | undefined {
  return (hasMatrix(signature) ? dialect.matrixOperations : dialect.operations)?.[signature.name]?.(
    signature,
  );
}

export function spell(out: Output, name: string, args: readonly Typed[], result: Type): Typed {
  const [first = result, ...rest] = args.map(({ type }) => type);
  const spelling = spellingOf(out.dialect, { name, parameters: [first, ...rest], result });
  if (!spelling) throw new Error(`no pass replaced ${name}, which ${out.dialect.name} lacks`);
  return typed(spelling(args as Parameters<Spelling>[0], result, out), result);
}
