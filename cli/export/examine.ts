/** Carries out an assignment on the page's backend, and makes a run of it. */
import type { Evaluation } from '../../harness/engine/evaluate.ts';
import type { Backend } from '../../harness/engine/protocol.ts';
import type { Result, Run } from '../../harness/results/schema.ts';
import { type Assignment, type Briefing, caseCount, type Request } from './assignment.ts';

export interface Examination {
  /** Partial, if it was stopped or gpuconform itself failed. */
  readonly run: Run;
  readonly error?: string;
}

export async function examine(
  { header, tasks, timeoutMs, worker: source }: Assignment,
  backend: Backend,
  stop: AbortSignal,
  progress: (results: readonly Result[]) => void,
): Promise<Examination> {
  const [started, since] = [new Date(), performance.now()];
  const evaluations: Evaluation[] = [];
  const resultsSoFar = (): Result[] => evaluations.flatMap(({ results }) => results);
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  const error = await new Promise<string | undefined>((end) => {
    stop.addEventListener('abort', () => end(undefined));
    worker.onerror = ({ message }) => end(message || 'the worker did not start');
    worker.onmessage = async ({ data: request }: MessageEvent<Request>) => {
      switch (request.kind) {
        case 'run':
          return worker.postMessage(await backend.run(request.job, timeoutMs));
        case 'close':
          return worker.postMessage(await backend.close());
        case 'evaluated':
          evaluations.push(request.evaluation);
          return progress(resultsSoFar());
        case 'ended':
          return end(request.error);
      }
    };
    worker.postMessage({ tasks, timeoutMs, info: backend.info } satisfies Briefing);
  });
  worker.terminate();
  await backend.close();

  const { probes: _probes, ...info } = backend.info;
  const results = resultsSoFar();
  const run: Run = {
    ...header,
    started: started.toISOString(),
    seconds: Math.round(performance.now() - since) / 1000,
    partial: results.length < caseCount(tasks) || undefined,
    backends: [{ id: backend.id, ...info }],
    cases: evaluations.flatMap(({ cases }) => cases),
    results,
    findings: [],
  };
  return { run, error };
}
