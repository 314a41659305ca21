/**
 * A kernel that reads workgroup memory which was not zeroed fails only if earlier work left something there.
 * So that its finding replays in a fresh process, it gets a first dispatch that does.
 */
import { createTrial } from '../engine/trial.ts';
import type { Case, Dispatch } from '../kernel/case.ts';
import type { Oracle } from './oracle.ts';
import { failsAlike, type Reduction } from './reduce.ts';

/** Enough to reach each thread of a software device. */
const WORKGROUPS = 256;
const BUFFER = 'residue';

/** It fills the 16 KiB that every device has, with a word that is not zero in any type. */
const KERNEL = `// Runs first, to leave something in workgroup memory.
@group(0) @binding(0) var<storage, read_write> ${BUFFER}: array<u32>;
var<workgroup> memory: array<u32, 4096>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3<u32>) {
  for (var i = 0u; i < 4096u; i++) {
    memory[i] = 0x4b014b01u;
  }
  ${BUFFER}[group.x] = memory[${BUFFER}[group.x]];
}
`;

/** The reduced case after that dispatch, if it still fails so. */
export async function withResidue(reduction: Reduction, oracle: Oracle): Promise<Reduction> {
  const { dispatches, buffers } = reduction.subject;
  if (buffers.some(({ name }) => name === BUFFER)) return reduction;
  const first: Dispatch = { kernel: { language: 'wgsl', text: KERNEL }, workgroups: [WORKGROUPS, 1, 1] };
  const subject: Case = {
    ...reduction.subject,
    dispatches: [first, ...dispatches],
    buffers: [...buffers, { name: BUFFER, bytes: new Uint8Array(4 * WORKGROUPS) }],
  };
  const verdict = await oracle(createTrial(subject));
  return failsAlike(reduction.verdict, verdict) ? { ...reduction, subject, verdict } : reduction;
}
