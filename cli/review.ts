/** The end of a run: the failures that the baseline does not list are given findings, backend by backend. */
import type { KnownFinding } from '../harness/reduce/triage.ts';
import type { Baseline } from '../harness/results/baseline.ts';
import { markKnown } from '../harness/results/gate.ts';
import { type BackendInfo, type Finding, isFailure, type Result } from '../harness/results/schema.ts';
import { findingsIn, type Investigation } from './findings.ts';

const keyOf = (result: Result): string => JSON.stringify([result.case, result.backend]);

/** It can say at any moment what it has so far, so that an interruption loses no verdict. */
export class Review {
  readonly #explained = new Map<string, Result>();
  readonly #findings: Finding[][] = [];

  constructor(
    private readonly backends: readonly BackendInfo[],
    private readonly baseline?: Baseline,
  ) {}

  /** A twin is no backend of the run, so its failures get no finding. */
  unexpectedIn(results: readonly Result[]): Result[] {
    return this.outcomeOf(results).results.filter(
      ({ status, known, backend }) =>
        isFailure(status) && !known && this.backends.some(({ id }) => id === backend),
    );
  }

  async examine(
    results: readonly Result[],
    inquire: (failures: Result[], known: KnownFinding[]) => Promise<Investigation>,
  ): Promise<void> {
    const unexpected = this.unexpectedIn(results);
    const inquiries = this.backends.map(async ({ id }, place) => {
      const own = unexpected.filter(({ backend }) => backend === id);
      const outcome = await inquire(own, findingsIn(this.baseline, id));
      for (const result of outcome.results) this.#explained.set(keyOf(result), result);
      this.#findings[place] = outcome.findings;
    });
    await Promise.all(inquiries);
  }

  outcomeOf(results: readonly Result[]): Investigation {
    const run = { backends: [...this.backends], results: [...results] };
    const marked = this.baseline ? markKnown(run, this.baseline) : run.results;
    return {
      results: marked.map((each) => (isFailure(each.status) && this.#explained.get(keyOf(each))) || each),
      findings: this.#findings.flat(),
    };
  }
}
