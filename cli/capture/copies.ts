/** Reads back the copies that the recorder made. Uses no Node API. */
import type { Recorded } from './recorder.ts';

/** Of GPUMapMode. */
const MAP_READ = 0x1;
/** Copies are mapped together, since each wait takes 100 ms in Firefox, but not all, since a mapping takes memory. */
const MOST_MAPPED_BYTES = 64 * 2 ** 20;

async function mapAll(copies: readonly GPUBuffer[]): Promise<void> {
  await Promise.all(copies.map((copy) => copy.mapAsync(MAP_READ))).catch((cause: unknown) => {
    throw new Error('the capture cannot be read: the device was destroyed, lost or out of memory', { cause });
  });
}

/** Of a copy that is mapped, and only once. */
export function contentsOf(copy: GPUBuffer): Uint8Array {
  const bytes = new Uint8Array(copy.getMappedRange().slice(0));
  copy.unmap();
  return bytes;
}

function copiesOf({ bound, workgroups }: Recorded): GPUBuffer[] {
  const counts = 'mapAsync' in workgroups ? [workgroups] : [];
  return [...counts, ...bound.flatMap(({ before, after }) => [before, after])];
}

/** Each dispatch in turn, with its copies mapped if it has run. Those of a refused one may be invalid. */
export async function* readBack(
  recorded: readonly Recorded[],
): AsyncGenerator<Recorded & { readonly hasRun: boolean }> {
  await mapAll(recorded.map(({ receipt }) => receipt));
  const all = recorded.map((each) => ({ ...each, hasRun: contentsOf(each.receipt)[0] === 0 }));
  let [start, bytes] = [0, 0];
  for (const [i, each] of all.entries()) {
    for (const { size } of copiesOf(each)) bytes += size;
    if (bytes < MOST_MAPPED_BYTES && i + 1 < all.length) continue;
    const lot = all.slice(start, i + 1);
    await mapAll(lot.filter(({ hasRun }) => hasRun).flatMap(copiesOf));
    yield* lot;
    for (const copy of lot.flatMap(copiesOf)) copy.destroy();
    [start, bytes] = [i + 1, 0];
  }
}
