/** Settings of V8 for the coordinator. They hold for the threads that start afterwards. */
import { setFlagsFromString } from 'node:v8';

/**
 * The reference turns each kernel into JavaScript that runs briefly, and Node 20 spends more on optimising it, on
 * other cores, than that saves. The first flag is gone from later versions of V8. Optimising a long function also
 * takes tens of megabytes, which each of V8's threads then keeps, so it is done only for a user's kernel, which may
 * run long.
 */
export function tuneForShortLivedCode(isGenerated: boolean): void {
  if (!process.versions.v8.startsWith('11.')) return;
  const flags = [
    'interrupt-budget=600000',
    'max-inlined-bytecode-size-cumulative=300',
    'min-semi-space-size=8',
    'no-parallel-scavenge',
    ...(isGenerated ? ['max-optimized-bytecode-size=3000'] : []),
  ];
  for (const flag of flags) setFlagsFromString(`--${flag}`);
}

/** V8 would let each thread's heap grow to four times what is live before it collects. */
export function tuneForHoursOfWork(): void {
  setFlagsFromString('--heap-growing-percent=25');
}
