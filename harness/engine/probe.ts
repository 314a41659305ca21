/** Judges a case that exercises an API in place of a kernel. */
import type { Probe } from '../kernel/case.ts';
import { fingerprintOf } from '../kernel/hash.ts';
import type { Backend } from './protocol.ts';
import { bareVerdict, type Verdict } from './verdict.ts';

type Expectation = Probe['expect'][string];

function allows(expected: Expectation, actual: unknown): boolean {
  if (typeof expected !== 'object') return actual === expected;
  return (
    typeof actual === 'number' &&
    actual >= (expected.min ?? -Infinity) &&
    actual <= (expected.max ?? Infinity)
  );
}

function describe(expected: Expectation): string {
  if (typeof expected !== 'object') return String(expected);
  return expected.max === undefined ? `at least ${expected.min}` : `at most ${expected.max}`;
}

export async function judgeProbe(
  { name, expect }: Probe,
  backend: Backend,
  timeoutMs: number,
): Promise<Verdict> {
  const outcome = await backend.run({ kind: 'probe', name }, timeoutMs);
  if (outcome.kind !== 'done') return bareVerdict(outcome.kind, outcome.log);
  const observed = outcome.observed!;
  const differences = Object.entries(expect)
    .filter(([fact, expected]) => !allows(expected, observed[fact]))
    .map(([fact, expected]) => ({
      name: fact,
      type: typeof observed[fact],
      allowed: describe(expected),
      actual: String(observed[fact]),
      inputs: [],
    }));
  const counts = { checked: Object.keys(expect).length, undetermined: 0 };
  if (differences.length === 0) return { status: 'pass', ...counts };
  return {
    status: 'mismatch',
    ...counts,
    wrong: differences.length,
    differences,
    digest: fingerprintOf(differences),
  };
}
