import {
  boundRange,
  boundTypesOf,
  bufferIndex,
  isGivenWritable,
  type Language,
  type PreparedCase,
} from '../kernel/case.ts';
import type { Kernel, Sym } from '../kernel/ir.ts';
import { sameType } from '../kernel/types.ts';
import type { Cause, Defect } from '../results/schema.ts';
import { inFile } from '../wgsl/refusal.ts';
import {
  causesIn,
  coverageOf,
  type DispatchRun,
  distinctDefects,
  type StatementCoverage,
} from './account.ts';
import { programFor } from './compile/program.ts';
import { type Arithmetic, NOMINAL } from './float/nominal.ts';
import { Allocation } from './machine/allocation.ts';
import { STEP_LIMIT } from './machine/budget.ts';
import { hasHalves, runDispatch } from './machine/dispatch.ts';
import { forEachLeaf, kindOf, sizeOfKind } from './machine/scalars.ts';
import type { Binding } from './machine/shared.ts';
import { CAUSES } from './machine/sites.ts';

export type { StatementCoverage } from './account.ts';

export interface PredictOptions {
  /** The language that the backend compiles, whose own accuracy is allowed as well as WGSL's. */
  readonly language?: Language;
  /** The most steps that one workgroup may take. */
  readonly stepLimit?: number;
  /** Record which statements are executed. */
  readonly coverage?: boolean;
  /** About how many steps of a dispatch get bounds, if not all. What the rest store is undetermined. */
  readonly boundedSteps?: (dispatch: PreparedDispatch) => number | undefined;
  /** In place of bounds. Only the `nominal` bytes of such a prediction mean anything. */
  readonly arithmetic?: Arithmetic;
}

/** Everything that WGSL allows a case to leave in its buffers. */
export interface Prediction {
  /** One allowed result for each buffer: written order, rounding to nearest, one invocation after another. */
  readonly nominal: readonly Uint8Array[];
  /** Why written values are undetermined, the commonest cause first. */
  readonly causes: readonly Cause[];
  readonly defects: readonly Defect[];
  /** The most steps that one workgroup took, as `stepLimit` counts them. */
  readonly steps: number;
  readonly totalSteps: number;
  /** Whether some workgroup memory is read, or changed atomically, before it is written. */
  readonly readsZeroedMemory: boolean;
  /** Every statement of the kernels, if `coverage` was asked for. */
  readonly coverage: readonly StatementCoverage[];
  /** What `compare` and `measureDrift` judge by. */
  readonly allocations: readonly Allocation[];
}

type PreparedDispatch = PreparedCase['dispatches'][number];

/** Runs a case on the CPU. Throws `NotSupportedError` if it is past its limits. */
export function predict(subject: PreparedCase, options: PredictOptions = {}): Prediction {
  const { language = 'wgsl', stepLimit = STEP_LIMIT, coverage = false, boundedSteps, arithmetic } = options;
  let allocations = subject.buffers.map((_, i) => initialAllocation(subject, i));
  const runs: DispatchRun[] = [];
  for (const dispatch of subject.dispatches) {
    const { compiled: kernel, workgroups } = dispatch;
    if (!kernel) {
      forgetArguments(subject, dispatch, allocations);
      continue;
    }
    const file = dispatch.kernel?.file;
    const program = inFile(file, () => programFor(kernel, { language, coverage, arithmetic }));
    const steps = boundedSteps?.(dispatch);
    const nominal = () => programFor(kernel, { language, coverage, arithmetic: NOMINAL });
    const ration = steps === undefined ? undefined : { steps, nominal };
    const bindings = bind(subject, dispatch, kernel, allocations);
    const { changed, ...rest } = runDispatch({
      kernel,
      program,
      workgroups,
      bindings,
      stepLimit,
      file,
      ration,
    });
    allocations = allocations.map((allocation) => changed.get(allocation) ?? allocation);
    runs.push({ ...rest, source: dispatch.kernel, statements: program.statements });
  }
  return {
    nominal: allocations.map(({ bytes }) => bytes),
    causes: causesIn(allocations),
    defects: distinctDefects(runs),
    steps: runs.reduce((most, { steps }) => Math.max(most, steps), 0),
    totalSteps: runs.reduce((sum, { totalSteps }) => sum + totalSteps, 0),
    readsZeroedMemory: runs.some((run) => run.readsZeroedMemory),
    coverage: coverageOf(runs),
    allocations,
  };
}

function initialAllocation(subject: PreparedCase, index: number): Allocation {
  const buffer = subject.buffers[index]!;
  const halves = boundTypesOf(subject, buffer.name).some(hasHalves);
  const fine = halves || buffer.element === 'f16' || boundRange(buffer).offset % 4 !== 0;
  return new Allocation(new Uint8Array(buffer.bytes), fine ? 1 : 2);
}

function bind(
  subject: PreparedCase,
  dispatch: PreparedDispatch,
  kernel: Kernel,
  allocations: readonly Allocation[],
): Map<Sym, Binding> {
  const bindings = new Map<Sym, Binding>();
  for (const { symbol, type, usage } of kernel.resources) {
    const index = bufferIndex(subject, dispatch, symbol.name);
    let allocation = allocations[index]!;
    const { offset, size } = boundRange(subject.buffers[index]!);
    if (allocation.type && !sameType(allocation.type, type)) {
      // What a reader cannot make out is still known of the buffer.
      if (usage !== 'read_write') allocation = allocation.clone();
      allocation.reinterpret(type, offset, size);
    }
    if (!allocation.type || usage === 'read_write') allocation.type = type;
    bindings.set(symbol, { name: symbol.name, type, allocation, offset, size });
  }
  return bindings;
}

/** A kernel that has only hand-written versions may write anything to any buffer that they are given. */
function forgetArguments(subject: PreparedCase, dispatch: PreparedDispatch, allocations: Allocation[]): void {
  const given = (dispatch.native ?? []).flatMap((version) => version.arguments);
  subject.buffers.forEach((buffer, i) => {
    if (given.length > 0 && !isGivenWritable(dispatch, buffer.name)) return;
    const allocation = allocations[i]!;
    const { offset, size } = boundRange(buffer);
    allocation.forget(offset, offset + size, { cause: CAUSES.native });
    let kind = kindOf(buffer.element ?? 'u32');
    let next = offset;
    const writeUpTo = (end: number): void => {
      for (; next + sizeOfKind(kind) <= end; next += sizeOfKind(kind))
        allocation.written[next >> allocation.shift] ||= kind;
    };
    // What is padding to a WGSL kernel may be more of the same to this one.
    allocation.type ??= boundTypesOf(subject, buffer.name)[0];
    if (allocation.type)
      forEachLeaf(allocation.type, size, offset, (at, own) => {
        writeUpTo(at);
        [next, kind] = [at, own];
      });
    writeUpTo(offset + size);
  });
}
