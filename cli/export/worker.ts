/** The exported page's worker, which generates, predicts and judges. The device stays with the page. */

import { type Evaluation, evaluateBatch, evaluateCase } from '../../harness/engine/evaluate.ts';
import { withFlakesTold } from '../../harness/engine/flakes.ts';
import { isFinal, withInputSet } from '../../harness/engine/input-sets.ts';
import type { Backend, Outcome } from '../../harness/engine/protocol.ts';
import { generateCase } from '../../harness/engine/suite.ts';
import type { Case } from '../../harness/kernel/case.ts';
import type { Result } from '../../harness/results/schema.ts';
import { SUITES } from '../../suites/index.ts';
import { BACKEND_ID, type Briefing, type Request, type Task } from './assignment.ts';

const tell = (request: Request): void => postMessage(request);

function nextMessage<Message>(): Promise<Message> {
  return new Promise((resolve) => addEventListener('message', ({ data }) => resolve(data), { once: true }));
}

function ask<Answer>(request: Request): Promise<Answer> {
  tell(request);
  return nextMessage();
}

/**
 * As on the command line, a failure is run again on a fresh device, to tell flakes. A crash is not: after a second
 * one, Chromium withholds WebGPU from the cases that are left.
 */
async function confirmed(
  { cases, results }: Evaluation,
  subjectOf: (result: Result) => Case,
  backend: Backend,
  timeoutMs: number,
): Promise<Evaluation> {
  const isCrash = ({ status }: Result): boolean => status === 'crash';
  return { cases, results: await withFlakesTold(results, subjectOf, backend, timeoutMs, isCrash) };
}

async function evaluate(task: Task, backend: Backend, timeoutMs: number): Promise<Evaluation> {
  if ('planned' in task) {
    const { planned } = task;
    const suite = SUITES.find(({ name }) => name === planned.suite)!;
    const subjectOf = (result: Result): Case =>
      generateCase(suite, result.batch ?? [result.case], planned.seed);
    return confirmed(
      await evaluateBatch(suite, planned, [backend], { timeoutMs }),
      subjectOf,
      backend,
      timeoutMs,
    );
  }
  let sum: Evaluation | undefined;
  for (const [index, subject] of task.sets.entries()) {
    const first = await evaluateCase(subject, [backend], { timeoutMs });
    const next = await confirmed(first, () => subject, backend, timeoutMs);
    sum = task.sets.length > 1 ? withInputSet(sum, next, index) : next;
    if (isFinal(sum)) break;
  }
  return { cases: sum!.cases.map((info) => ({ ...info, file: task.file })), results: sum!.results };
}

async function work({ tasks, info, timeoutMs }: Briefing): Promise<void> {
  const backend: Backend = {
    id: BACKEND_ID,
    info,
    run: (job) => ask<Outcome>({ kind: 'run', job }),
    close: () => ask({ kind: 'close' }),
  };
  for (const task of tasks) tell({ kind: 'evaluated', evaluation: await evaluate(task, backend, timeoutMs) });
}

nextMessage<Briefing>()
  .then(work)
  .then(
    () => tell({ kind: 'ended' }),
    (error) => tell({ kind: 'ended', error: String(error) }),
  );
