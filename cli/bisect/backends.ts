/** Bisection over an ordered list of backends. A list is short, so they are tried in order. */
import type { Verdict } from '../../harness/engine/verdict.ts';
import { failsAlike } from '../../harness/reduce/reduce.ts';
import { EXIT } from '../../harness/results/exit-code.ts';
import type { BackendSpec } from '../../runners/runner.ts';
import { announce, type Bisection, type Reading, type Step, unchanged } from './version.ts';

export async function bisectBackends(
  specs: readonly BackendSpec[],
  read: (spec: BackendSpec) => Promise<Reading>,
): Promise<Bisection> {
  const steps: Step[] = [];
  const untested: string[] = [];
  let first: Verdict | undefined;
  const end = (found: number, suspects: string[], conclusion: string): Bisection =>
    untested.length === 0
      ? { steps, suspects, code: found, conclusion }
      : {
          steps,
          suspects,
          code: EXIT.couldNotTest,
          conclusion: `${conclusion} Not tested: ${untested.join(', ')}.`,
        };
  for (const spec of specs) {
    const reading = await read(spec);
    steps.push({ version: spec.id, reading });
    announce(spec.id, reading);
    if ('untested' in reading) {
      untested.push(spec.id);
      if (!first) return end(EXIT.couldNotTest, [], 'The first backend gave no verdict to compare with.');
      continue;
    }
    first ??= reading.verdict;
    if (failsAlike(first, reading.verdict)) continue;
    const change = `from ${first.status} to ${reading.verdict.status}`;
    return end(EXIT.ok, [...untested, spec.id], `The verdict first changes at ${spec.id}, ${change}.`);
  }
  const { code, conclusion } = unchanged(first!, 'throughout');
  return end(code, [], conclusion);
}
