/** A driver that has no room for its files fails as if the kernel were the cause. */
import { existsSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Job, Outcome } from '../../harness/engine/protocol.ts';
import { type BackendSpec, totalBytes } from '../runner.ts';

const MIB = 2 ** 20;
/** For a compiler's files. PoCL's take about 0.3 MiB. */
const FOR_BUILD = 4 * MIB;
/** lavapipe maps its memory from a file, and gets SIGBUS on a full disk: for its heaps, or for a copy of a buffer. */
const FOR_HEAPS = 64 * MIB;
const COPIES = 4;

function shortage(variable: string, folder: string, needed: number): string | undefined {
  if (!existsSync(folder)) return undefined;
  const { blocks, bavail, bsize } = statfsSync(folder);
  // A file system with no limit counts no blocks.
  if (blocks === 0 || bavail * bsize >= needed) return undefined;
  const [free, wanted] = [Math.floor((bavail * bsize) / MIB), Math.ceil(needed / MIB)];
  return `only ${free} MiB are free in ${folder}, which may be why it failed; set ${variable} to a folder with ${wanted} MiB for each worker`;
}

/** The lack of room, if there is one, that could explain an outcome. */
export function lackOfRoom(
  { kind, log }: Outcome,
  job: Job,
  { env, translator }: BackendSpec,
): string | undefined {
  // WGSL is checked in memory.
  const isBuilt =
    translator || (job.kind !== 'probe' && job.modules.some(({ language }) => language !== 'wgsl'));
  if (kind !== 'crash' && !(kind === 'rejected' && isBuilt)) return undefined;
  if (!log.includes('was ended by SIGBUS')) return shortage('TMPDIR', env?.TMPDIR ?? tmpdir(), FOR_BUILD);
  const needed = FOR_HEAPS + (job.kind === 'run' ? COPIES * totalBytes(job.allocations) : 0);
  const runtime = env?.XDG_RUNTIME_DIR ?? process.env.XDG_RUNTIME_DIR;
  return runtime ? shortage('XDG_RUNTIME_DIR', runtime, needed) : shortage('TMPDIR', tmpdir(), needed);
}
