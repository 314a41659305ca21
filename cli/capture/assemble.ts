/** Makes one case of recorded dispatches. Uses no Node API. */
import type { Case, Dispatch } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Kernel, Triple } from '../../harness/kernel/ir.ts';
import { accessesIn } from '../../harness/wgsl/analysis/aliasing.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { specialize } from '../../harness/wgsl/specialize.ts';
import { Chain, type Use } from './chain.ts';
import { contentsOf, readBack } from './copies.ts';
import type { Recorded } from './recorder.ts';
import type { Stage } from './resources.ts';

/** There are none if WebGPU launches nothing, as for an indirect count of 0 or over the limit. */
function countsOf({ workgroups }: Recorded, limit: number): Triple | undefined {
  const counts = 'mapAsync' in workgroups ? [...new Uint32Array(contentsOf(workgroups).buffer)] : workgroups;
  return counts.every((count) => count > 0 && count <= limit) ? (counts as unknown as Triple) : undefined;
}

function dispatchOf({ stage, bound }: Recorded, workgroups: Triple, kernel: Kernel, chain: Chain): Dispatch {
  const { reads, writes } = accessesIn(kernel);
  const uses = kernel.resources.map(({ group, binding, symbol }): Use => {
    const range = bound.find((each) => each.group === group && each.binding === binding);
    if (!range)
      throw new InputError(`the bind group of ${symbol.name} was created before capture() was called`);
    return { variable: symbol.name, bound: range, reads: reads.has(symbol), writes: writes.has(symbol) };
  });
  const names = chain.add(uses);
  const renamed = uses.flatMap(({ variable }, i) =>
    names[i] === variable ? [] : [[variable, names[i]!] as const],
  );
  return {
    kernel: { language: 'wgsl', text: stage.code },
    entryPoint: kernel.entryPoint.name,
    constants: stage.constants,
    workgroups,
    bind: new Map(renamed),
  };
}

/** The case, and why any dispatches are not in it. Their results reach later ones as inputs. */
export async function assemble(
  id: string,
  recorded: readonly Recorded[],
  mostWorkgroups: number,
): Promise<{ subject: Case; skipped: string[] }> {
  const kernels = new Map<Stage, Kernel>();
  const chain = new Chain();
  const dispatches: Dispatch[] = [];
  const skipped = new Set<string>();
  for await (const each of readBack(recorded)) {
    const { stage } = each;
    try {
      if (!each.hasRun) throw new InputError('WebGPU refused the commands that it was submitted with');
      if (!kernels.has(stage)) kernels.set(stage, specialize(compile(stage.code, stage.entryPoint), stage));
      const counts = countsOf(each, mostWorkgroups);
      if (counts) dispatches.push(dispatchOf(each, counts, kernels.get(stage)!, chain));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.add(error.message);
    }
  }
  for (const name of chain.crowded)
    skipped.add(`of the results in ${name}, only what the last dispatch leaves is judged; save more often`);
  return {
    subject: { id, tags: [], buffers: chain.buffers, dispatches, defaultTolerance: true },
    skipped: [...skipped],
  };
}
