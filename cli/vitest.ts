/**
 * Suites, case files and fast-check arbitraries as vitest tests.
 * @module
 */
import type { Arbitrary } from 'fast-check';
import { afterAll, describe, type TestContext, test } from 'vitest';
import type { Case } from '../harness/kernel/case.ts';
import { InputError } from '../harness/kernel/errors.ts';
import type { Baseline } from '../harness/results/baseline.ts';
import { mismatchOf, surprisesOf } from '../harness/results/gate.ts';
import { saveCase } from '../harness/results/save-case.ts';
import type { Result, Surprise } from '../harness/results/schema.ts';
import { isFailureOrError } from '../harness/results/status.ts';
import { detailLines } from '../reports/summary.ts';
import { plainText, shellCommand } from '../reports/text.ts';
import { GENERATOR_VERSION } from '../suites/version.ts';
import { readBaseline, warnOfUnrecorded } from './baseline.ts';
import { loadCase } from './library/cases.ts';
import { warnOfIgnored } from './library/options.ts';
import { PROPERTY_OPTIONS, type PropertyOptions } from './library/property.ts';
import {
  openTestersFor,
  planSuites,
  SUITE_OPTIONS,
  type SuiteOptions,
  TESTER_OPTIONS,
  type Tester,
  type TesterOptions,
} from './library/tester.ts';
import { DEFAULT_SEED, flag } from './options.ts';

/** Each kernel has the engine's own time limit, so vitest's is lifted. */
const UNTIMED = { timeout: 0 };

export interface ConformanceOptions extends TesterOptions {
  /** From 0 to 1. A test of `cases` or `property` fails if a smaller share of its values is checked, unless it is `unsupported`. */
  readonly minChecked?: number;
}

export interface SuiteTestOptions extends SuiteOptions {
  /** A baseline file. Its known failures are skipped, and any difference from it fails. */
  readonly baseline?: string;
}

/** Each method declares its tests once for every backend. What could not be checked is skipped, never passed. */
export interface Conformance {
  readonly testers: readonly Tester[];
  /** A test for each generated case that the patterns select. */
  suites(patterns: readonly string[], options?: SuiteTestOptions): void;
  /** A test for each case, or path or `file:` URL of a case file. */
  cases(...cases: readonly (string | URL | Case)[]): void;
  /** One test, which draws cases until one fails, and shrinks that one. */
  property(name: string, arbitrary: Arbitrary<Case>, options?: PropertyOptions): void;
}

function failure(result: Result, more: readonly string[]): Error {
  const headline = `${result.status}: ${result.case} on ${result.backend}`;
  return new Error(plainText([headline, ...detailLines(result), ...more].join('\n')));
}

function settle(result: Result, { skip }: TestContext, more: readonly string[] = []): void {
  const { status, known, message } = result;
  if (known) skip(`known ${status}`);
  if (isFailureOrError(result)) throw failure(result, more);
  if (status !== 'pass') skip(plainText(message ? `${status}: ${message}` : status));
}

const isDefective = ({ status, message }: Result): boolean => status === 'undetermined' && !!message;

/** A failure speaks for itself. */
function holdTo(least: number, results: readonly Result[]): void {
  const judged = results.filter(({ status }) => status !== 'unsupported');
  if (judged.length === 0 || judged.some(isFailureOrError)) return;
  const sumOf = (key: 'checked' | 'undetermined'): number => judged.reduce((sum, each) => sum + each[key], 0);
  const checked = sumOf('checked');
  const total = checked + sumOf('undetermined');
  const defective = judged.find(isDefective);
  if (least > 0 && defective) throw failure(defective, []);
  // An invalid kernel passes with no value.
  const hasPassed = judged.some(({ status }) => status === 'pass');
  if (checked < least * (hasPassed ? total : Math.max(total, 1)))
    throw new Error(`only ${checked} of ${total} values were checked, less than minChecked`);
}

function fittingBaseline({ baseline: path, seed = DEFAULT_SEED }: SuiteTestOptions): Baseline | undefined {
  const baseline = path === undefined ? undefined : readBaseline(path);
  const mismatch = baseline && mismatchOf(baseline, { generator: GENERATOR_VERSION, seed });
  if (mismatch) throw new InputError(`this baseline does not fit the tests: ${mismatch}`, path);
  return baseline;
}

function declareSuites(
  tester: Tester,
  patterns: readonly string[],
  options: SuiteTestOptions,
  config?: string,
): void {
  const baseline = fittingBaseline(options);
  const backends = [{ id: tester.id, ...tester.info }];
  if (baseline) warnOfUnrecorded(baseline, options.baseline!, backends);
  const replay = [
    ...flag('profile', options.profile),
    ...flag('seed', options.seed),
    ...flag('config', config),
  ];
  for (const planned of planSuites(patterns, options)) {
    const judge = async (): Promise<{ results: readonly Result[]; surprises: readonly Surprise[] }> => {
      const results = await tester.runBatch(planned, baseline);
      const scope = { isGone: () => false, allBackends: false };
      return { results, surprises: baseline ? surprisesOf({ backends, results }, baseline, scope) : [] };
    };
    // The cases of a batch share a kernel, which the first of their tests runs.
    let judged: ReturnType<typeof judge> | undefined;
    for (const id of planned.wanted) {
      test(id, UNTIMED, async (context) => {
        judged ??= judge();
        const { results, surprises } = await judged;
        const result =
          results.find((each) => each.case === id) ?? context.skip('the baseline says to skip it');
        const surprise = surprises.find((each) => each.case === id);
        const more = [
          `replay: ${shellCommand(['npx', 'gpuconform', 'run', id, '--backend', tester.id, ...replay])}`,
        ];
        if (surprise)
          throw failure(result, [`${surprise.kind} against the baseline: ${surprise.detail}`, ...more]);
        settle(result, context, more);
      });
    }
  }
}

/** The files of the case, to be saved and replayed with `gpuconform check`. */
function listing(subject: Case): string[] {
  return [...saveCase(subject)].flatMap(([name, data]) =>
    typeof data === 'string'
      ? ['', `${name}:`, data]
      : ['', `${name}, in base64:`, Buffer.from(data).toString('base64')],
  );
}

function declareProperty(
  tester: Tester,
  name: string,
  arbitrary: Arbitrary<Case>,
  options: PropertyOptions,
  minChecked: number,
): void {
  test(name, UNTIMED, async (context) => {
    const { results, counterexample } = await tester.checkProperty(arbitrary, options);
    if (counterexample) {
      const origin = `Shrunk from draw ${results.length} of seed ${options.seed ?? DEFAULT_SEED}.`;
      throw failure(counterexample.result, [origin, ...listing(counterexample.subject)]);
    }
    if (results.length === 0) context.skip('no case was drawn');
    holdTo(minChecked, results);
    // The draws that did run are just those on which the kernel's defect does not show.
    const defective = results.filter(isDefective);
    if (defective.length > 0)
      context.skip(plainText(`${defective.length} of ${results.length} draws were ${defective[0]!.message}`));
    settle(results.find(({ status }) => status === 'pass') ?? results[0]!, context);
  });
}

/**
 * Opens the backends for one test file, and closes them after its last test.
 * @throws CannotTestError if a named backend is missing, or there is none at all.
 * @example
 * const gpu = await conformance({ backends: ['dawn'] });
 * gpu.suites(['builtins/clamp']);
 * gpu.cases('kernels/sum.json');
 */
export async function conformance(options: ConformanceOptions = {}): Promise<Conformance> {
  const { minChecked = 0 } = options;
  if (!(minChecked >= 0 && minChecked <= 1))
    throw new InputError(`minChecked: expected a share from 0 to 1, not ${minChecked}`);
  const testers = await openTestersFor('conformance', options, [...TESTER_OPTIONS, 'minChecked']);
  afterAll(() => Promise.all(testers.map((tester) => tester.close())));
  const onEach = (declare: (tester: Tester) => void): void => {
    for (const tester of testers) describe(tester.id, () => declare(tester));
  };
  return {
    testers,
    suites: (patterns, selection = {}) => {
      warnOfIgnored('suites', selection, [...SUITE_OPTIONS, 'baseline']);
      onEach((tester) => declareSuites(tester, patterns, selection, options.config));
    },
    cases: (...cases) =>
      onEach((tester) => {
        for (const given of cases) {
          const isFile = typeof given === 'string' || given instanceof URL;
          test(isFile ? String(given) : given.id, UNTIMED, async (context) => {
            const result = await tester.check(isFile ? loadCase(given) : given);
            holdTo(minChecked, [result]);
            settle(result, context);
          });
        }
      }),
    property: (name, arbitrary, drawing = {}) => {
      warnOfIgnored('property', drawing, PROPERTY_OPTIONS);
      const { numRuns, seed, shrinkBudget } = drawing;
      onEach((tester) =>
        declareProperty(tester, name, arbitrary, { numRuns, seed, shrinkBudget }, minChecked),
      );
    },
  };
}
