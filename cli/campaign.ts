/** Runs a list of work on the backends and gathers the results: what `run` and `check` have in common. */
import type { Evaluation } from '../harness/engine/evaluate.ts';
import type { Case } from '../harness/kernel/case.ts';
import { InputError } from '../harness/kernel/errors.ts';
import type { Baseline } from '../harness/results/baseline.ts';
import { plural } from '../harness/results/exit-code.ts';
import { isFailure, type Result, type Run } from '../harness/results/schema.ts';
import { GENERATOR_VERSION } from '../suites/version.ts';
import { investigate } from './findings.ts';
import { interruptibly } from './interruption.ts';
import type { Journal } from './journal.ts';
import { type SharedOptions, timeoutFlag } from './options.ts';
import { claimFolder, removeReports, warnOfStaleBadges } from './out-folder.ts';
import { printError, printOwnFault } from './print.ts';
import { startProgress } from './progress.ts';
import { withoutPassword } from './queue/address.ts';
import { withLab } from './queue/lab.ts';
import { Review } from './review.ts';
import { CannotTestError, type Rig, type RigOptions, withRig } from './rig.ts';
import { VERSION } from './version.ts';

/** One kernel's worth of work. */
export interface Task {
  readonly cases: number;
  /** The lower is begun sooner. Results keep the order of the tasks. */
  readonly turn?: number;
  /** A user's case, which cannot be generated again from its id. It is final only once the task is evaluated. */
  readonly subject?: Case;
  evaluate(rig: Rig): Promise<Evaluation>;
}

export type RunHeader = Pick<Run, 'command' | 'seed' | 'profile' | 'replay' | 'shard'>;

/** Work under way, which can say at any moment what it has so far. */
export interface Undertaking {
  readonly finished: Promise<unknown>;
  outcome(): Pick<Run, 'cases' | 'results' | 'findings'>;
}

export interface CampaignOptions extends SharedOptions, Pick<RigOptions, 'workload'> {
  /** Opens the journal, once the backends are known. */
  journalFor?(rig: Rig): Journal;
}

/**
 * Opens the backends, has `start` use them, and makes a run of what it gives: a partial one after Ctrl-C, or when a
 * lab is lost or gpuconform itself fails midway.
 */
export function recordRun(
  header: RunHeader,
  options: SharedOptions & Pick<RigOptions, 'workload'>,
  start: (rig: Rig) => Undertaking,
): Promise<Run> {
  claimFolder(options.out);
  warnOfStaleBadges(options.out);
  const withBackends = options.queue === undefined ? withRig : withLab;
  const [started, since] = [new Date(), performance.now()];
  return interruptibly(async (signal) => {
    let cutShort = false;
    let begun: { rig: Rig; work: Undertaking } | undefined;
    try {
      await withBackends({ ...options, signal }, (rig) => {
        if (rig.missing.length > 0)
          console.error(`Not available: ${rig.missing.join(', ')} (gpuconform doctor says why)`);
        begun = { rig, work: start(rig) };
        removeReports(options.out);
        return begun.work.finished;
      });
    } catch (error) {
      cutShort = true;
      if (error instanceof CannotTestError) removeReports(options.out);
      if (begun && error instanceof CannotTestError) printError(error.message);
      else if (!signal.aborted) {
        if (!begun || error instanceof InputError) throw error;
        printOwnFault(error);
      }
    }
    return {
      version: 1,
      tool: VERSION,
      generator: GENERATOR_VERSION,
      ...header,
      replay: [...header.replay, ...timeoutFlag(options)],
      argv: process.argv.slice(2).map(withoutPassword),
      started: started.toISOString(),
      seconds: Math.round(performance.now() - since) / 1000,
      partial: cutShort || signal.aborted || undefined,
      backends: [...(begun?.rig.backends ?? [])],
      ...(begun?.work.outcome() ?? { cases: [], results: [], findings: [] }),
      effort: begun?.rig.pool.effort,
    };
  });
}

/** Fills `done`, by each task's place, as the results come. */
async function evaluateAll(
  tasks: readonly Task[],
  rig: Rig,
  done: Evaluation[],
  journal?: Journal,
): Promise<void> {
  const progress = startProgress(tasks.reduce((total, { cases }) => total + cases, 0));
  const evaluate = async (task: Task, place: number): Promise<void> => {
    const earlier = journal?.earlier.get(place);
    const evaluation = earlier ?? (await task.evaluate(rig));
    if (!earlier) journal?.add(place, evaluation);
    done[place] = evaluation;
    progress.advance(task.cases, evaluation.results.filter(({ status }) => isFailure(status)).length);
  };
  const inTurn = [...tasks.entries()].sort(([, a], [, b]) => (a.turn ?? 0) - (b.turn ?? 0));
  await Promise.all(inTurn.map(([place, task]) => evaluate(task, place))).finally(progress.stop);
}

/** Runs the tasks, then reduces the failures that the baseline does not list. */
export function campaign(
  header: RunHeader,
  tasks: readonly Task[],
  options: CampaignOptions,
  baseline?: Baseline,
): Promise<Run> {
  return recordRun(header, options, (rig) => {
    const evaluations: Evaluation[] = [];
    const results = (): Result[] => evaluations.flatMap((evaluation) => evaluation.results);
    const review = new Review(rig.backends, baseline);
    const reduceAll = (): Promise<void> => {
      const subjects = new Map(tasks.flatMap(({ subject }) => (subject ? [[subject.id, subject]] : [])));
      const { length } = review.unexpectedIn(results());
      if (options.reduce && length > 0)
        console.error(`Reducing ${plural(length, 'failure')} (--no-reduce skips this)`);
      return review.examine(results(), (failures, known) =>
        investigate(rig, failures, header.seed, { ...options, subjects, known }),
      );
    };
    return {
      finished: evaluateAll(tasks, rig, evaluations, options.journalFor?.(rig)).then(reduceAll),
      outcome: () => ({ cases: evaluations.flatMap(({ cases }) => cases), ...review.outcomeOf(results()) }),
    };
  });
}
