/** The errors that a backend made, in ULP. They inform; the verdict is the reference's. */
import type { Case, Language } from '../../harness/kernel/case.ts';
import { FORMATS, isSubnormal, ulp } from '../../harness/kernel/formats.ts';
import { childrenOf, sizeOf } from '../../harness/kernel/layout.ts';
import { preciseFunction } from '../../harness/kernel/operations/constant.ts';
import { isFloat, struct, type Type } from '../../harness/kernel/types.ts';
import { readValue, type Value, viewOf } from '../../harness/kernel/values.ts';
import { type Datum, describeFloat, highOf, isUndetermined, lowOf } from '../../harness/reference/datum.ts';
import { nativeBound } from '../../harness/reference/float/native.ts';
import { scalarsOf } from '../../harness/reference/float/nested.ts';
import { operationFunction } from '../../harness/reference/float/operate.ts';
import { leavesOf, readKind } from '../../harness/reference/machine/scalars.ts';
import type { Accuracy } from '../../harness/results/schema.ts';
import type { Subject } from './subjects.ts';

const EDGES = [0, 0.5, 1, 2, 3, 4, 8, 16, 64, 256, 1024, 4096];
const CURVE_POINTS = 48;

interface Sample {
  readonly row: number;
  readonly input: number;
  readonly ulp: number;
  readonly bound: number | undefined;
}

/** Reads one row of a buffer, as the list of its members. */
function rowReader(bytes: Uint8Array, types: readonly Type[]) {
  const row = struct(
    'Row',
    types.map((type, i) => ({ name: `m${i}`, type })),
  );
  const [view, size, members] = [viewOf(bytes), sizeOf(row), childrenOf(row, bytes.length)];
  const at = (i: number) => members.map(({ offset, type }) => readValue(view, i * size + offset, type));
  const leaves = leavesOf(row);
  const scalarAt = (i: number, component: number) =>
    readKind(view, i * size + leaves[component]!.offset, leaves[component]!.kind) as number;
  return { rows: Math.floor(bytes.length / size), at, scalarAt };
}

const worstOf = (samples: readonly Sample[]): Sample => samples.reduce((a, b) => (b.ulp > a.ulp ? b : a));
const rounded = (x: number): number => Number(x.toPrecision(4));

function histogramOf(samples: readonly Sample[]): Accuracy['histogram'] {
  const counts = Array<number>(EDGES.length + 1).fill(0);
  for (const sample of samples) counts[EDGES.findLastIndex((edge) => sample.ulp > edge) + 1]!++;
  return { edges: EDGES, counts };
}

/** The worst sample of each of some equal shares, so that the curve is finest where the samples crowd. */
function curveOf(samples: readonly Sample[]): Accuracy['curve'] {
  const sorted = samples.toSorted((a, b) => a.input - b.input);
  const share = Math.ceil(sorted.length / CURVE_POINTS);
  return Array.from({ length: Math.ceil(sorted.length / share) }, (_, i) => {
    const worst = worstOf(sorted.slice(i * share, (i + 1) * share));
    return { input: worst.input, ulp: rounded(worst.ulp), bound: worst.bound && rounded(worst.bound) };
  });
}

/** What one component of one row's result should be. */
interface Target extends Omit<Sample, 'ulp'> {
  readonly component: number;
  readonly value: number;
  readonly unit: number;
  /** Of the interval that WGSL allows. */
  readonly width: number;
}

/**
 * Leaves out what says nothing about accuracy: results that WGSL does not bound, unless it bounds none, and
 * subnormal operands and results, which may be flushed.
 */
function targetsOf(subject: Subject, inputs: ReturnType<typeof rowReader>): Target[] {
  const { operation, overload } = subject;
  const format = operation.name === 'quantizeToF16' ? FORMATS.f16 : subject.format;
  const allowedFor = operationFunction(operation, overload);
  const precise = preciseFunction(operation, overload);
  const targets: Target[] = [];
  for (let row = 0; row < inputs.rows; row++) {
    const args = inputs.at(row);
    const operands = scalarsOf<number>(args as number[]);
    if (operands.some((x) => isSubnormal(format, x))) continue;
    const allowed = scalarsOf<Datum>(allowedFor(...args));
    scalarsOf<number>(precise(...args) as number[]).forEach((value, component) => {
      const bounded = !isUndetermined(allowed[component]!);
      if (isSubnormal(format, value) || !(bounded || operation.accuracy === 'unbounded')) return;
      const [low, high, unit] = [lowOf(allowed[component]!), highOf(allowed[component]!), ulp(format, value)];
      const bound = bounded ? Math.max(value - low, high - value) / unit : undefined;
      targets.push({ row, component, input: operands[0]!, bound, value, unit, width: high - low });
    });
  }
  return targets;
}

/** By input buffer: they are the same for every backend. */
const knownTargets = new WeakMap<Uint8Array, Target[]>();

function accuracyOf(
  subject: Subject,
  input: Uint8Array,
  output: Uint8Array,
  language: Language,
): Accuracy | undefined {
  const { operation, overload } = subject;
  const results =
    overload.result.kind === 'struct' ? overload.result.members.map(({ type }) => type) : [overload.result];
  if (!isFloat(results[0]!)) return undefined;
  const [inputs, outputs] = [rowReader(input, overload.parameters), rowReader(output, results)];
  if (!knownTargets.has(input)) knownTargets.set(input, targetsOf(subject, inputs));
  const native = nativeBound(language, operation.name, overload);
  let tighter = false;
  let met = true;
  const samples = knownTargets
    .get(input)!
    .map(({ row, component, input, bound, value, unit, width }): Sample => {
      const actual = outputs.scalarAt(row, component);
      if (native?.text) {
        const [lowest, highest] = native.around(value, 0);
        tighter ||= highest - lowest < width;
        met &&= actual >= lowest && actual <= highest;
      }
      // JSON has no infinity, so the largest number stands for a result that is not finite.
      return { row, input, ulp: Number.isFinite(actual) ? Math.abs(actual - value) / unit : 1e308, bound };
    });
  if (samples.length === 0) return undefined;
  const worst = worstOf(samples);
  const describe = (value: Value): string =>
    typeof value === 'object'
      ? `(${value.map(describe).join(', ')})`
      : describeFloat(subject.format, Number(value));
  return {
    worstUlp: rounded(worst.ulp),
    worstInput: inputs.at(worst.row).map(describe).join(', '),
    histogram: histogramOf(samples),
    curve: curveOf(samples),
    native: native?.text && tighter ? { bound: native.text, met } : undefined,
  };
}

/** `Suite.measure` for the cases of `caseFor`, whose buffers are the inputs and the outputs. */
export function measuring(subjectOf: (id: string) => Subject) {
  return (
    { id, buffers }: Case,
    allocations: readonly Uint8Array[],
    language: Language,
  ): Map<string, Accuracy> => {
    const accuracy = accuracyOf(subjectOf(id), buffers[0]!.bytes, allocations[1]!, language);
    return new Map(accuracy ? [[id, accuracy]] : []);
  };
}
