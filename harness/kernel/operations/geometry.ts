/** WGSL, "Numeric Built-in Functions": those that work on whole vectors and matrices. */
import { matrix, scalarOf, vector } from '../types.ts';
import { ADDITION, MULTIPLICATION } from './arithmetic.ts';
import { MAX, SQRT } from './functions.ts';
import { determinant, dot, transpose } from './linear.ts';
import {
  byScalar,
  components,
  type Machine,
  type Matrix,
  type Operand,
  ordered,
  type Vector,
  whole,
} from './meaning.ts';
import { family, type Operation, type Overload } from './operation.ts';
import { closed, FLOATS, MATRICES, NUMBERS, overload, shapesOf, vectorsOf } from './overloads.ts';

const geometric = family('numeric', { accuracy: 'bounded' });
const VECTORS = vectorsOf(FLOATS);

const isNegative = (m: Machine, x: Operand): Operand => m.compare((a, b) => a < b, x, 0);

/** An operation in the accuracy table may flush even what it only passes on. Two negations do just that. */
const passedOn = (m: Machine, x: Operand): Operand => m.negate(m.negate(x));

function length(m: Machine, x: Operand | Vector): Operand {
  return m.call(SQRT, dot(m, components(x), components(x)));
}

function distance(m: Machine, x: Operand | Vector, y: Operand | Vector): Operand {
  const to = components(y);
  return length(
    m,
    components(x).map((from, i) => m.subtract(from, to[i]!)),
  );
}

function normalize(m: Machine, x: Vector): Vector {
  const divisor = length(m, x);
  return x.map((component) => m.divide(component, divisor));
}

function cross(m: Machine, x: Vector, y: Vector): Vector {
  const minor = (i: number, j: number) => m.subtract(m.multiply(x[i]!, y[j]!), m.multiply(x[j]!, y[i]!));
  return [minor(1, 2), minor(2, 0), minor(0, 1)];
}

function faceForward(m: Machine, x: Vector, incident: Vector, normal: Vector): Vector {
  const facing = isNegative(m, dot(m, incident, normal));
  return x.map((component) => m.select(m.negate(component), passedOn(m, component), facing));
}

function reflect(m: Machine, incident: Vector, normal: Vector): Vector {
  const scale = m.multiply(2, dot(m, incident, normal));
  return incident.map((component, i) => m.subtract(component, m.multiply(scale, normal[i]!)));
}

function refract(m: Machine, incident: Vector, normal: Vector, ratio: Operand): Vector {
  const cosine = dot(m, normal, incident);
  const k = m.subtract(1, m.multiply(m.multiply(ratio, ratio), m.subtract(1, m.multiply(cosine, cosine))));
  const reflected = isNegative(m, k);
  if (reflected === true) return incident.map(() => 0);
  const scale = m.add(m.multiply(ratio, cosine), m.call(SQRT, m.call(MAX, k, 0)));
  return incident.map((component, i) =>
    m.select(m.subtract(m.multiply(ratio, component), m.multiply(scale, normal[i]!)), 0, reflected),
  );
}

const dotProduct: Operation['meaning'] = (chosen: Overload) => {
  const [add, multiply] = [byScalar(ADDITION)(chosen), byScalar(MULTIPLICATION)(chosen)];
  if (add.kind !== 'discrete' || multiply.kind !== 'discrete') return ordered(whole(dot));
  return whole((m, x: Vector, y: Vector) =>
    x.map((a, i) => m.discrete(multiply.apply, a, y[i]!)).reduce((a, b) => m.discrete(add.apply, a, b)),
  );
};

export const GEOMETRY: readonly Operation[] = [
  geometric('dot', {
    overloads: vectorsOf(NUMBERS).map((v) => overload([v, v], v.element)),
    meaning: dotProduct,
  }),
  geometric('cross', {
    overloads: closed(
      2,
      FLOATS.map((scalar) => vector(3, scalar)),
    ),
    meaning: () => ordered(whole(cross)),
  }),
  geometric('length', {
    overloads: shapesOf(FLOATS).map((type) => overload([type], scalarOf(type)!)),
    meaning: () => ordered(whole(length), { opaque: true }),
  }),
  geometric('distance', {
    overloads: shapesOf(FLOATS).map((type) => overload([type, type], scalarOf(type)!)),
    meaning: () => ordered(whole(distance), { opaque: true }),
  }),
  geometric('normalize', { overloads: closed(1, VECTORS), meaning: () => ordered(whole(normalize)) }),
  geometric('faceForward', { overloads: closed(3, VECTORS), meaning: () => ordered(whole(faceForward)) }),
  geometric('reflect', { overloads: closed(2, VECTORS), meaning: () => whole(reflect) }),
  geometric('refract', {
    overloads: VECTORS.map((v) => overload([v, v, v.element], v)),
    meaning: () => whole(refract),
  }),
  geometric('transpose', {
    overloads: MATRICES.map((type) => overload([type], matrix(type.rows, type.columns, type.element))),
    accuracy: 'exact',
    meaning: () => whole((m, x: Matrix) => transpose(x).map((column) => column.map((e) => passedOn(m, e)))),
  }),
  geometric('determinant', {
    overloads: MATRICES.filter((type) => type.columns === type.rows).map((type) =>
      overload([type], type.element),
    ),
    accuracy: 'unbounded',
    meaning: () => whole(determinant),
  }),
];
