/** Settings of V8 for the coordinator. They hold for the threads that start afterwards. */
import { setFlagsFromString } from 'node:v8';

function set(...flags: string[]): void {
  for (const flag of flags) setFlagsFromString(`--${flag}`);
}

/** Optimising a long function takes tens of megabytes, which each of V8's threads then keeps. */
const ONLY_SHORT_FUNCTIONS = 'max-optimized-bytecode-size=3000';

/**
 * The reference turns each kernel into JavaScript that runs briefly, and Node 20 spends more on optimising it, on
 * other cores, than that saves. The first flag is gone from later versions of V8. A user's kernel may run long, so
 * it is optimised whatever its length.
 */
export function tuneForShortLivedCode(isGenerated: boolean): void {
  if (!process.versions.v8.startsWith('11.')) return;
  set(
    'interrupt-budget=600000',
    'max-inlined-bytecode-size-cumulative=300',
    'min-semi-space-size=8',
    'no-parallel-scavenge',
  );
  if (isGenerated) set(ONLY_SHORT_FUNCTIONS);
}

/**
 * V8 would let each thread's heap grow to four times what is live before it collects. More than two jobs can have
 * more than two threads, which give up some speed for memory: their young generations are small and fixed, the main
 * thread's grows no further, and Maglev, a second optimiser that has no limit on length, is off.
 */
export function tuneForHoursOfWork(jobs: number): void {
  set('heap-growing-percent=25');
  if (jobs <= 2) return;
  // The maximum also caps the minimum that `tuneForShortLivedCode` sets afterwards.
  set('min-semi-space-size=4', 'max-semi-space-size=4', 'semi-space-growth-factor=1');
  set('no-maglev', ONLY_SHORT_FUNCTIONS);
}
