/** Makes one case of recorded dispatches. Uses no Node API. */
import { areUint8ArraysEqual } from 'uint8array-extras';
import type { Case, CaseBuffer, Dispatch } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Kernel, Triple } from '../../harness/kernel/ir.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { specialize } from '../../harness/wgsl/specialize.ts';
import { type Bound, contentsOf, type Recorded } from './recorder.ts';
import type { Range, Stage } from './resources.ts';

/** A buffer of the case, and what the device left in it last. */
interface Link extends Range {
  readonly name: string;
  latest: Uint8Array;
}

/**
 * A range stays one buffer of the case while only recorded dispatches change it. After a write, a copy or a
 * draw, it starts again as a new buffer with the contents that the device then had.
 */
class Chain {
  readonly buffers: CaseBuffer[] = [];
  private readonly links: Link[] = [];

  async linkFor(bound: Bound, variable: string): Promise<Link> {
    const bytes = await contentsOf(bound.before);
    const same = this.links.findLast(
      ({ buffer, offset, latest }) =>
        buffer === bound.buffer && offset === bound.offset && areUint8ArraysEqual(latest, bytes),
    );
    if (same) return same;
    let name = variable;
    for (let n = 2; this.links.some((link) => link.name === name); n++) name = `${variable}_${n}`;
    this.buffers.push({ name, bytes });
    this.links.push({ ...bound, name, latest: bytes });
    return this.links.at(-1)!;
  }
}

async function dispatchOf(
  { stage, bound, workgroups }: Recorded,
  kernel: Kernel,
  chain: Chain,
): Promise<Dispatch | undefined> {
  const counts =
    'mapAsync' in workgroups ? [...new Uint32Array((await contentsOf(workgroups)).buffer)] : workgroups;
  if (counts.includes(0)) return undefined;
  const ranges = kernel.resources.map(({ group, binding, symbol }) => {
    const range = bound.find((each) => each.group === group && each.binding === binding);
    if (!range)
      throw new InputError(`the bind group of ${symbol.name} was created before capture() was called`);
    return range;
  });
  const bind = new Map<string, string>();
  for (const [i, { symbol, usage }] of kernel.resources.entries()) {
    const link = await chain.linkFor(ranges[i]!, symbol.name);
    if (usage === 'read_write') link.latest = await contentsOf(ranges[i]!.after);
    if (link.name !== symbol.name) bind.set(symbol.name, link.name);
  }
  return {
    kernel: { language: 'wgsl', text: stage.code },
    entryPoint: kernel.entryPoint.name,
    constants: stage.constants,
    workgroups: counts as unknown as Triple,
    bind,
  };
}

/** The case, and why any dispatches are not in it. Their results reach later ones as inputs. */
export async function assemble(
  id: string,
  recorded: readonly Recorded[],
): Promise<{ subject: Case; skipped: string[] }> {
  const kernels = new Map<Stage, Kernel>();
  const chain = new Chain();
  const dispatches: Dispatch[] = [];
  const skipped = new Set<string>();
  for (const each of recorded) {
    const { stage } = each;
    try {
      if (!kernels.has(stage)) kernels.set(stage, specialize(compile(stage.code, stage.entryPoint), stage));
      const dispatch = await dispatchOf(each, kernels.get(stage)!, chain);
      if (dispatch) dispatches.push(dispatch);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.add(error.message);
    }
  }
  return {
    subject: { id, tags: [], buffers: chain.buffers, dispatches, defaultTolerance: true },
    skipped: [...skipped],
  };
}
