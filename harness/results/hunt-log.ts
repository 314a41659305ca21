import type { Result } from './schema.ts';
import { isFailureOrError } from './status.ts';

/** Of each finding, or of each suite's errors. */
const EXAMPLES = 10;

/** A hunt's results in bounded memory: a few examples of each finding, and sums for all the rest. */
export class HuntLog {
  private readonly examples = new Map<string, Result[]>();
  private readonly sums = new Map<string, Result>();

  add(result: Result): void {
    const { backend, status, finding, known, checked, undetermined } = result;
    const suite = result.case.split('/')[0];
    const key = JSON.stringify([suite, backend, status, finding, result.abandoned]);
    const kept = this.examples.get(key) ?? [];
    if (isFailureOrError(result) && kept.length < EXAMPLES) {
      this.examples.set(key, [...kept, result]);
      return;
    }
    const sum = this.sums.get(key) ?? {
      case: `${suite}/**`,
      backend,
      status,
      finding,
      known,
      checked: 0,
      undetermined: 0,
      count: 0,
    };
    this.sums.set(key, {
      ...sum,
      checked: sum.checked + checked,
      undetermined: sum.undetermined + undetermined,
      count: sum.count! + 1,
    });
  }

  get results(): Result[] {
    return [...[...this.examples.values()].flat(), ...this.sums.values()];
  }
}
