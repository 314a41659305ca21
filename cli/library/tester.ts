/** The engine, for use from a program. It works in the caller's thread, with a worker process for each backend. */
import type { Arbitrary } from 'fast-check';
import { evaluateBatch } from '../../harness/engine/evaluate.ts';
import { withFlakesTold } from '../../harness/engine/flakes.ts';
import type { PlannedBatch } from '../../harness/engine/plan.ts';
import type { Backend, DeviceInfo } from '../../harness/engine/protocol.ts';
import { generateCase, PROFILES, type Profile } from '../../harness/engine/suite.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Baseline } from '../../harness/results/baseline.ts';
import { markKnown } from '../../harness/results/gate.ts';
import type { Result } from '../../harness/results/schema.ts';
import { backendSpec, defaultBackendIds, loadConfig } from '../../runners/config.ts';
import { BackendUnavailable, FailedProof } from '../../runners/session.ts';
import { skipsIn } from '../baseline.ts';
import { DEFAULT_SEED } from '../options.ts';
import { absenceOf, CannotTestError, warnOfUntested } from '../rig.ts';
import { noCaseLeftBy, planSelection } from '../selection.ts';
import { suiteOf } from '../suites.ts';
import { openWatched } from '../watched.ts';
import { confirmedResult } from './flakes.ts';
import { warnOfIgnored } from './options.ts';
import { checkProperty, PROPERTY_OPTIONS, type PropertyOptions, type PropertyOutcome } from './property.ts';

export interface TesterOptions {
  /** The ids of the backends. By default, all that are available. */
  readonly backends?: readonly string[];
  /** By default `gpuconform.config.json` in the working directory, if there is one. */
  readonly config?: string;
  /** For one kernel, compiling included, in milliseconds. By default 30,000. */
  readonly timeout?: number;
}

export interface SuiteOptions {
  /** By default `gate`. */
  readonly profile?: Profile;
  /** By default 1. */
  readonly seed?: number;
}

export const TESTER_OPTIONS = ['backends', 'config', 'timeout'];
export const SUITE_OPTIONS = ['profile', 'seed'];

function mustBeList(name: string, value: unknown): void {
  if (!Array.isArray(value)) throw new InputError(`${name}: expected a list, not ${JSON.stringify(value)}`);
}

export function planSuites(patterns: readonly string[], options: SuiteOptions): PlannedBatch[] {
  mustBeList('patterns', patterns);
  const profile = options.profile ?? 'gate';
  const seed = options.seed ?? DEFAULT_SEED;
  if (!PROFILES.includes(profile))
    throw new InputError(`profile: expected one of ${PROFILES.join(', ')}, not ${profile}`);
  if (Number.isNaN(Number(seed))) throw new InputError(`seed: expected a number, not ${seed}`);
  const batches = planSelection({ patterns, profile, seed });
  if (batches.length === 0) throw new InputError(noCaseLeftBy(patterns));
  return batches;
}

/** Runs cases on one backend and judges them by the reference. Calls that overlap take turns. */
export class Tester {
  #last: Promise<unknown> = Promise.resolve();

  /** Use {@link openTesters}. */
  constructor(
    private readonly backend: Backend,
    private readonly timeoutMs: number,
  ) {}

  /** The backend's id. */
  get id(): string {
    return this.backend.id;
  }

  /** The device, its driver, libraries, features and limits. */
  get info(): DeviceInfo {
    return this.backend.info;
  }

  /** The verdict on one case. A failure is a result, not an exception. */
  check(subject: Case): Promise<Result> {
    return this.#inTurn(() => confirmedResult(subject, this.backend, this.timeoutMs));
  }

  /**
   * The verdicts on the generated cases that the patterns select, as in `gpuconform run`.
   * @throws InputError if a pattern matches no case, or the exclusions leave none.
   */
  async run(patterns: readonly string[], options: SuiteOptions = {}): Promise<Result[]> {
    warnOfIgnored('run', options, SUITE_OPTIONS);
    const batches = planSuites(patterns, options).map((planned) => this.runBatch(planned));
    return (await Promise.all(batches)).flat();
  }

  /** Draws cases until one fails, and shrinks that one. To shrink a single case, pass `fc.constant(subject)`. */
  checkProperty(arbitrary: Arbitrary<Case>, options: PropertyOptions = {}): Promise<PropertyOutcome> {
    warnOfIgnored('checkProperty', options, PROPERTY_OPTIONS);
    return this.#inTurn(() => checkProperty(arbitrary, this.backend, this.timeoutMs, options));
  }

  /** @internal */
  runBatch(planned: PlannedBatch, baseline?: Baseline): Promise<Result[]> {
    const { backend, timeoutMs } = this;
    const suite = suiteOf(planned.ids[0]!);
    const backends = [{ id: backend.id, ...backend.info }];
    const subjectOf = (result: Result): Case =>
      generateCase(suite, result.batch ?? [result.case], planned.seed);
    return this.#inTurn(async () => {
      const skip = skipsIn(baseline, backends);
      const { results } = await evaluateBatch(suite, planned, [backend], { timeoutMs, skip });
      const marked = baseline ? markKnown({ backends, results: [...results] }, baseline) : results;
      return withFlakesTold(marked, subjectOf, backend, timeoutMs);
    });
  }

  /** Ends the worker process, once the work in hand is done. */
  close(): Promise<void> {
    return this.#inTurn(() => this.backend.close());
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#last.then(work);
    this.#last = turn.catch(() => {});
    return turn;
  }
}

/**
 * Opens each backend and proves that it runs kernels.
 * @throws CannotTestError if a named backend is missing, or there is none at all.
 * @throws InputError for an unknown id, a bad option or a bad config.
 */
export function openTesters(options: TesterOptions = {}): Promise<Tester[]> {
  return openTestersFor('openTesters', options, TESTER_OPTIONS);
}

/** For a call that has options of its own among the `known`. */
export async function openTestersFor(
  call: string,
  options: TesterOptions,
  known: readonly string[],
): Promise<Tester[]> {
  // Vitest checks no types, and with the command line's spelling every other backend would be tested.
  if ('backend' in options && !options.backends)
    throw new InputError('backend: the option is "backends", a list');
  if (Array.isArray(options))
    throw new InputError('expected options, such as { backends: [...] }, not a list');
  warnOfIgnored(call, options, known);
  mustBeList('backends', options.backends ?? []);
  const timeout = options.timeout ?? 30_000;
  if (!(timeout > 0))
    throw new InputError(`timeout: expected a positive number of milliseconds, not ${timeout}`);
  const config = await loadConfig(options.config);
  const specs = (options.backends ?? defaultBackendIds(config)).map((id) => backendSpec(id, config));
  const testers: Tester[] = [];
  const missing: string[] = [];
  for (const spec of specs) {
    try {
      testers.push(new Tester(await openWatched(spec), timeout));
    } catch (error) {
      if (!(error instanceof BackendUnavailable)) throw error;
      missing.push(absenceOf(spec.id, error));
      if (!options.backends)
        warnOfUntested(missing.at(-1)!, config.backends.has(spec.id), error instanceof FailedProof);
    }
  }
  if (testers.length > 0 && (missing.length === 0 || !options.backends)) return testers;
  await Promise.all(testers.map((tester) => tester.close()));
  throw new CannotTestError(missing.join('\n') || 'no backend was named');
}
