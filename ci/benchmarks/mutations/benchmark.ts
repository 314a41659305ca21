/** Takes faults through the kernels of a plan, each until its first catch. */
import { createRequire } from 'node:module';
import { type Batch, runBatch } from '../../../harness/engine/batch.ts';
import { generatedBatch } from '../../../harness/engine/evaluate.ts';
import { judge, judgeCase } from '../../../harness/engine/judge.ts';
import type { PlannedBatch } from '../../../harness/engine/plan.ts';
import type { Backend } from '../../../harness/engine/protocol.ts';
import type { Case } from '../../../harness/kernel/case.ts';
import { meets } from '../../../harness/results/baseline.ts';
import type { Result } from '../../../harness/results/schema.ts';
import { expectationFor } from '../../../harness/results/status.ts';
import { openBackend } from '../../../runners/session.ts';
import { SUITES } from '../../../suites/index.ts';
import { type Fault, moduleIfValid, mutantOf } from './fault.ts';
import { isAimedAt } from './faults/index.ts';

const timeoutMs = 60_000;

/** A hang may be the machine's load, and a refusal an accident of the rewrite, so neither counts. */
const CATCHES: readonly Result['status'][] = ['mismatch', 'accepted', 'crash'];

export interface Score {
  readonly fault: Fault;
  /** How many kernels ran with the fault in them. */
  exposures: number;
  caught?: Result;
}

/** Dawn behind the provider. Without a fault it is the control. */
export function openProvider(fault?: Fault): Promise<Backend> {
  const module = createRequire(import.meta.url).resolve('#root/dist/ci/benchmarks/mutations/provider.js');
  const flags = fault ? [`fault=${fault.name}`] : [];
  return openBackend({ id: fault?.name ?? 'control', runner: 'webgpu', module, flags });
}

function reachedIn(subject: Case): (fault: Fault) => boolean {
  const texts = new Set(subject.dispatches.map(({ kernel }) => kernel!.text));
  const sources = [...texts].map((text) => ({ text, module: moduleIfValid(text) }));
  return (fault) =>
    'reaches' in fault
      ? !subject.invalid && fault.reaches(subject)
      : sources.some(({ text, module }) => mutantOf(fault, text, module) !== undefined);
}

/** The cases that fail in the kernel that they share. */
async function suspectsIn(batch: Batch, backend: Backend): Promise<string[]> {
  const judgement = await judge(batch.trial(batch.ids), backend, timeoutMs);
  if (judgement.kind === 'compared')
    return [...batch.wanted].filter((id) => CATCHES.includes(judgement.verdicts.get(id)!.status));
  const { status, message } = judgement.verdict;
  if (status === 'error') throw new Error(`${backend.id}, ${batch.ids[0]}: ${message}`);
  if (!CATCHES.includes(status) && status !== 'rejected') return [];
  if (batch.ids.length === 1) return [...batch.ids];
  const results = await runBatch(batch, backend, { timeoutMs });
  return results.filter((each) => CATCHES.includes(each.status)).map((each) => each.case);
}

/** The first case that also fails alone, in a way that a baseline of the control would not excuse. */
async function firstCatch(batch: Batch, backend: Backend, control: Backend): Promise<Result | undefined> {
  for (const id of await suspectsIn(batch, backend)) {
    const resultOn = async (each: Backend): Promise<Result> => ({
      case: id,
      backend: each.id,
      ...(await judgeCase(batch.trial([id]), each, timeoutMs)),
    });
    const result = await resultOn(backend);
    if (CATCHES.includes(result.status) && !meets(result, expectationFor(await resultOn(control))))
      return result;
  }
  return undefined;
}

export interface BenchmarkOptions {
  /** Keep to the plan's order. Otherwise each fault first meets the suites aimed at it, which is far cheaper. */
  readonly inOrder?: boolean;
  readonly onCatch?: (score: Score) => void;
}

export async function benchmark(
  faults: readonly Fault[],
  batches: readonly PlannedBatch[],
  { inOrder, onCatch }: BenchmarkOptions = {},
): Promise<Score[]> {
  const scores = faults.map((fault): Score => ({ fault, exposures: 0 }));
  const control = await openProvider();
  const backends = new Map<Fault, Backend>();

  const expose = async (planned: PlannedBatch, due: readonly Score[]): Promise<void> => {
    const batch = generatedBatch(SUITES.find(({ name }) => name === planned.suite)!, planned);
    const reached = reachedIn(batch.subject(batch.ids));
    for (const score of due.filter(({ fault }) => reached(fault))) {
      const backend = backends.get(score.fault) ?? (await openProvider(score.fault));
      backends.set(score.fault, backend);
      score.exposures++;
      score.caught = await firstCatch(batch, backend, control);
      if (!score.caught) continue;
      onCatch?.(score);
      await backend.close();
    }
  };

  try {
    for (const early of [true, false]) {
      for (const planned of batches) {
        const due = scores.filter(
          ({ fault, caught }) => !caught && (inOrder || isAimedAt(planned.suite, fault)) === early,
        );
        if (due.length > 0) await expose(planned, due);
      }
    }
  } finally {
    await Promise.all([control, ...backends.values()].map((backend) => backend.close()));
  }
  return scores;
}
