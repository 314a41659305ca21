import { NotSupportedError } from '../../kernel/errors.ts';
import type { Kernel, Sym, Triple } from '../../kernel/ir.ts';
import { sizeOf } from '../../kernel/layout.ts';
import { containsType, type MemoryViewType, type Type } from '../../kernel/types.ts';
import type { Defect } from '../../results/schema.ts';
import type { Program } from '../compile/program.ts';
import { Allocation } from './allocation.ts';
import { Budget } from './budget.ts';
import { Clock } from './clock.ts';
import { Defects } from './defects.ts';
import { Contested, History } from './history.ts';
import { Invocation } from './invocation.ts';
import { type Ration, Rationing } from './ration.ts';
import { type Binding, Shared } from './shared.ts';
import { CAUSES } from './sites.ts';
import { runTogether } from './workgroup.ts';

export interface Launch {
  readonly kernel: Kernel;
  readonly program: Program;
  readonly workgroups: Triple;
  /** The buffer behind each resource. These allocations are not changed. */
  readonly bindings: ReadonlyMap<Sym, Binding>;
  readonly stepLimit: number;
  readonly file: string | undefined;
  readonly ration?: Ration;
}

export interface Completion {
  /** For each allocation that was bound writable, what it holds now. */
  readonly changed: ReadonlyMap<Allocation, Allocation>;
  readonly defects: readonly Defect[];
  readonly executed: Uint8Array;
  readonly steps: number;
  readonly totalSteps: number;
  readonly readsZeroedMemory: boolean;
}

/** Each pass can only lose more values, and a chain of losses this long is rare. */
const MOST_PASSES = 6;

export function hasHalves(type: Type): boolean {
  return containsType(type, (inner) => inner.kind === 'scalar' && inner.name === 'f16');
}

/** The completion of a pass, and whether it met a barrier that another execution may not reach. */
type Pass = Completion & { readonly doubtsBarrier: boolean };

/** Runs a dispatch, and runs it again while it finds that values which it took for exact were not. */
function runUntilSettled(launch: Launch, wary: boolean): Pass {
  const { program, file } = launch;
  const contested = program.shared.map(() => new Contested());
  for (let pass = 1; ; pass++) {
    const defects = new Defects(program.sites, file);
    const completion = runPass(launch, contested, defects, wary);
    const settled = !contested.some(({ grew }) => grew);
    const unsettled = !settled && pass === MOST_PASSES;
    const origin =
      defects.origin ?? (unsettled ? program.sites.origin('atomicOrder', program.entrySite) : undefined);
    if (origin) {
      for (const allocation of completion.changed.values())
        allocation.forget(0, allocation.bytes.length, origin);
      return { ...completion, doubtsBarrier: false };
    }
    if (settled || (completion.doubtsBarrier && !wary)) return completion;
    for (const slots of contested) slots.grew = false;
  }
}

/**
 * Defects are those of the nominal execution, with all its barriers. If there are none, but a barrier lies on an
 * inexact branch, a wary run gives up the values that only that barrier orders.
 */
export function runDispatch(launch: Launch): Completion {
  const nominal = runUntilSettled(launch, false);
  return nominal.doubtsBarrier ? runUntilSettled(launch, true) : nominal;
}

function workgroupVariable({ name, type }: Sym): Binding {
  const { store } = type as MemoryViewType;
  const size = sizeOf(store);
  const allocation = new Allocation(new Uint8Array(size), hasHalves(store) ? 1 : 2);
  return { name, type: store, allocation, offset: 0, size, scratch: true };
}

function runPass(launch: Launch, contested: readonly Contested[], defects: Defects, wary: boolean): Pass {
  const { kernel, program, workgroups, bindings } = launch;
  const size = kernel.workgroupSize.reduce((a, b) => a * b);
  const clocks = { workgroup: new Clock(size, false, wary), storage: new Clock(size, true, wary) };
  const changed = new Map<Allocation, Allocation>();
  const scratch: Allocation[] = [];
  const memories = program.shared.map((symbol, i) => {
    const { space, access } = symbol.type as MemoryViewType;
    const binding = space === 'workgroup' ? workgroupVariable(symbol) : bindings.get(symbol)!;
    if (access === 'read') return new Shared(binding, undefined, defects);
    const allocation = changed.get(binding.allocation) ?? binding.allocation.clone();
    if (space === 'workgroup') scratch.push(allocation);
    else changed.set(binding.allocation, allocation);
    const history = new History(
      allocation.written.length,
      clocks[space as keyof typeof clocks],
      contested[i]!,
    );
    return new Shared({ ...binding, allocation }, history, defects);
  });

  const [width, height, depth] = workgroups;
  const count = width * height * depth;
  const budget = new Budget(launch.stepLimit, count, program.sites, launch.file);
  const group: [number, number, number] = [0, 0, 0];
  const executed = new Uint8Array(program.statements.length);
  const environment = { memories, budget, defects, group, groups: workgroups, executed };
  const rationing = new Rationing(program, environment, launch.ration);
  const invocations = Array.from({ length: program.yields ? size : 1 }, () => new Invocation(program.sites));
  try {
    for (let i = 0; i < count; i++) {
      group[0] = i % width;
      group[1] = Math.floor(i / width) % height;
      group[2] = Math.floor(i / (width * height));
      const entry = rationing.next(i / count);
      if (program.yields) runTogether(entry, invocations, clocks);
      else for (let index = 0; index < size; index++) entry(invocations[0]!, index);
      budget.finishWorkgroup(program.entrySite);
      clocks.workgroup.nextWorkgroup();
      clocks.storage.nextWorkgroup();
      for (const allocation of scratch) allocation.zero();
      for (const allocation of changed.values()) allocation.settle();
    }
  } catch (error) {
    // After a defect, a loop that never ends is a symptom; the defect is what to report.
    if (!(error instanceof NotSupportedError && defects.origin)) throw error;
  }
  // Without bounds, nothing shows where another path through the kernel might have written.
  if (rationing.ranShort) for (const memory of memories) memory.forgetUntouched({ cause: CAUSES.unbounded });
  return {
    doubtsBarrier: Object.values(clocks).some(({ doubt }) => doubt),
    changed,
    defects: defects.list,
    executed,
    steps: budget.most,
    totalSteps: budget.spent,
    readsZeroedMemory: scratch.some((allocation) => allocation.wasReadUnwritten),
  };
}
