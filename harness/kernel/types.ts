import type { Expression } from './ir.ts';

export type ScalarName = 'bool' | 'i32' | 'u32' | 'f32' | 'f16' | 'abstract-int' | 'abstract-float';
export type Width = 2 | 3 | 4;
export type AddressSpace = 'function' | 'private' | 'workgroup' | 'uniform' | 'storage';
export type Access = 'read' | 'read_write';

export interface ScalarType {
  readonly kind: 'scalar';
  readonly name: ScalarName;
}

export interface VectorType {
  readonly kind: 'vector';
  readonly width: Width;
  readonly element: ScalarType;
}

export interface MatrixType {
  readonly kind: 'matrix';
  readonly columns: Width;
  readonly rows: Width;
  readonly element: ScalarType;
}

export interface AtomicType {
  readonly kind: 'atomic';
  readonly element: ScalarType;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  /** An expression only for an override-sized array; specialising a module makes it a number. */
  readonly count: number | 'runtime' | Expression;
}

export interface Member {
  readonly name: string;
  readonly type: Type;
  /** `@align`, `@size` and `@builtin`, where written. */
  readonly align?: number;
  readonly size?: number;
  readonly builtin?: string;
}

/** Structs are equal by name. Those that builtins return have the spec's names, which start with `__`. */
export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly members: readonly Member[];
}

export interface MemoryViewType {
  readonly kind: 'pointer' | 'reference';
  readonly space: AddressSpace;
  readonly store: Type;
  readonly access: Access;
}

/** The type of a call that returns nothing. */
export interface VoidType {
  readonly kind: 'void';
}

export type Type = (
  | ScalarType
  | VectorType
  | MatrixType
  | AtomicType
  | ArrayType
  | StructType
  | MemoryViewType
  | VoidType
) & {
  /** Print the type by this `alias` name. It has no other effect. */
  readonly alias?: string;
};

const scalar = (name: ScalarName): ScalarType => ({ kind: 'scalar', name });

export const bool = scalar('bool');
export const i32 = scalar('i32');
export const u32 = scalar('u32');
export const f32 = scalar('f32');
export const f16 = scalar('f16');
export const abstractInt = scalar('abstract-int');
export const abstractFloat = scalar('abstract-float');
export const nothing: VoidType = { kind: 'void' };

export const WIDTHS: readonly Width[] = [2, 3, 4];

export function vector(width: Width, element: ScalarType): VectorType {
  return { kind: 'vector', width, element };
}

export function matrix(columns: Width, rows: Width, element: ScalarType): MatrixType {
  return { kind: 'matrix', columns, rows, element };
}

export function atomic(element: ScalarType): AtomicType {
  return { kind: 'atomic', element };
}

export function array(element: Type, count: ArrayType['count'] = 'runtime'): ArrayType {
  return { kind: 'array', element, count };
}

export function struct(name: string, members: readonly Member[]): StructType {
  return { kind: 'struct', name, members };
}

export function defaultAccess(space: AddressSpace): Access {
  return space === 'uniform' || space === 'storage' ? 'read' : 'read_write';
}

export function pointer(space: AddressSpace, store: Type, access = defaultAccess(space)): MemoryViewType {
  return { kind: 'pointer', space, store, access };
}

export function reference(space: AddressSpace, store: Type, access = defaultAccess(space)): MemoryViewType {
  return { kind: 'reference', space, store, access };
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case 'scalar':
    case 'struct':
      return b.kind === a.kind && b.name === a.name;
    case 'vector':
      return b.kind === 'vector' && a.width === b.width && a.element.name === b.element.name;
    case 'matrix':
      return (
        b.kind === 'matrix' &&
        a.columns === b.columns &&
        a.rows === b.rows &&
        a.element.name === b.element.name
      );
    case 'atomic':
      return b.kind === 'atomic' && a.element.name === b.element.name;
    case 'array':
      return b.kind === 'array' && sameCount(a.count, b.count) && sameType(a.element, b.element);
    case 'pointer':
    case 'reference':
      return b.kind === a.kind && a.space === b.space && a.access === b.access && sameType(a.store, b.store);
    case 'void':
      return b.kind === 'void';
  }
}

/** Override-sized arrays match only when both counts name the same override (WGSL, "Array Types"). */
function sameCount(a: ArrayType['count'], b: ArrayType['count']): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return a === b || (a.kind === 'name' && b.kind === 'name' && a.symbol === b.symbol);
}

/** The scalar that a scalar, vector, matrix, atomic or array of them is made of. */
export function scalarOf(type: Type): ScalarType | undefined {
  if (type.kind === 'scalar') return type;
  return 'element' in type ? scalarOf(type.element) : undefined;
}

/** The same shape, made of another scalar. */
export function withScalar(type: Type, element: ScalarType): Type {
  if (type.kind === 'vector') return vector(type.width, element);
  if (type.kind === 'matrix') return matrix(type.columns, type.rows, element);
  if (type.kind === 'array') return array(withScalar(type.element, element), type.count);
  return element;
}

export const isFloatName = (name: ScalarName | undefined): name is 'f32' | 'f16' =>
  name === 'f32' || name === 'f16';

export function isFloat(type: Type): boolean {
  const name = scalarOf(type)?.name;
  return name === 'f32' || name === 'f16' || name === 'abstract-float';
}

export function isInteger(type: Type): boolean {
  const name = scalarOf(type)?.name;
  return name === 'i32' || name === 'u32' || name === 'abstract-int';
}

export function isAbstract(type: Type): boolean {
  if (type.kind === 'array') return isAbstract(type.element);
  if (type.kind === 'struct') return type.name.startsWith('__') && type.name.endsWith('_abstract');
  const name = scalarOf(type)?.name;
  return name === 'abstract-int' || name === 'abstract-float';
}

/** The type of `value[i]`: a vector's component, a matrix's column or an array's element. */
export function elementOf(type: Type): Type | undefined {
  if (type.kind === 'matrix') return vector(type.rows, type.element);
  return type.kind === 'vector' || type.kind === 'array' ? type.element : undefined;
}

/** How many indices `value[i]` takes, where the type alone fixes that. */
export function countOf(type: Type): number | undefined {
  if (type.kind === 'vector') return type.width;
  if (type.kind === 'matrix') return type.columns;
  return type.kind === 'array' && typeof type.count === 'number' ? type.count : undefined;
}

/** Whether `test` holds for the type or any type nested in it. */
export function containsType(type: Type, test: (inner: Type) => boolean): boolean {
  return test(type) || innerTypesOf(type).some((inner) => containsType(inner, test));
}

/** Whether it holds both integers and floats. */
export function isMixed(type: Type): boolean {
  return containsType(type, isInteger) && containsType(type, isFloat);
}

/** The types of its members, of its elements or of what it points to. */
export function innerTypesOf(type: Type): readonly Type[] {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  return 'store' in type ? [type.store] : 'element' in type ? [type.element] : [];
}

/** The type as WGSL spells it, for messages and keys. `count` spells an override-sized array's count. */
export function typeName(type: Type, count = (_size: Expression): string => 'override'): string {
  if (type.alias) return type.alias;
  switch (type.kind) {
    case 'scalar':
    case 'struct':
      return type.name;
    case 'vector':
      return `vec${type.width}<${type.element.name}>`;
    case 'matrix':
      return `mat${type.columns}x${type.rows}<${type.element.name}>`;
    case 'atomic':
      return `atomic<${type.element.name}>`;
    case 'array': {
      const element = typeName(type.element, count);
      if (type.count === 'runtime') return `array<${element}>`;
      return `array<${element}, ${typeof type.count === 'number' ? type.count : count(type.count)}>`;
    }
    case 'pointer':
    case 'reference': {
      const access = type.space === 'storage' ? `, ${type.access}` : '';
      return `${type.kind === 'pointer' ? 'ptr' : 'ref'}<${type.space}, ${typeName(type.store, count)}${access}>`;
    }
    case 'void':
      return 'void';
  }
}

/** Equal for equal types alone, which their names are not: a struct may be named `f32`. */
export function typeKey(type: Type): string {
  return `${typeName(type)} ${containsType(type, ({ kind }) => kind === 'struct')}`;
}
