/** What a visitor sees: the invitation, the progress, and the verdict above the usual report. */
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Backend } from '../../harness/engine/protocol.ts';
import { conclude, EXIT } from '../../harness/results/exit-code.ts';
import type { Result, Run } from '../../harness/results/schema.ts';
import { Mark } from '../../reports/html/page/marks.tsx';
import { Report } from '../../reports/html/page/report.tsx';
import { counted, countPhrases, figure, type Kind, standingOf } from '../../reports/standing.ts';
import { BackendUnavailable } from '../../runners/runner.ts';
import { type Assignment, caseCount } from './assignment.ts';
import { type Examination, examine } from './examine.ts';

export function Screen({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <main class="trial">
      <p class="brand">gpuconform</p>
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function Unavailable({ error }: { error: unknown }): JSX.Element {
  const { reason, remedy } =
    error instanceof BackendUnavailable ? error : { reason: 'WebGPU did not start', remedy: String(error) };
  return (
    <Screen title={reason}>
      <p class="notice" role="alert">
        Nothing was tested. {remedy}
      </p>
    </Screen>
  );
}

function save(run: Run): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([`${JSON.stringify(run)}\n`], { type: 'application/json' }));
  link.download = 'results.json';
  link.click();
}

function verdictOf(run: Run): [Kind, string] {
  const { code, reason } = conclude(run);
  const { counts, total } = standingOf(run.results);
  if (code === EXIT.couldNotTest) return ['undetermined', `No verdict: ${reason}`];
  if (code === EXIT.failed) return ['fail', `${figure(counts.fail)} of ${counted(total, 'case')} failed`];
  return ['pass', `No failures: ${figure(counts.pass)} of ${counted(total, 'case')} passed`];
}

function Verdict({ run, error }: Examination): JSX.Element {
  const [kind, verdict] = verdictOf(run);
  const runs = useMemo(() => [{ name: 'on this device', run }], [run]);
  return (
    <>
      <div class="outcome">
        <div role="status">
          <p class="headline">
            <Mark kind={kind}>{verdict}</Mark>
          </p>
          {error && <p>gpuconform itself failed: {error}</p>}
          <small>
            Nothing has been sent anywhere. To share the results, save them: they name this browser and its
            GPU.
          </small>
        </div>
        <button type="button" class="primary" onClick={() => save(run)}>
          Save results
        </button>
      </div>
      <Report runs={runs} />
    </>
  );
}

export function Exam({ assignment, backend }: { assignment: Assignment; backend: Backend }): JSX.Element {
  const [stopper] = useState(() => new AbortController());
  const [results, setResults] = useState<readonly Result[]>();
  const [examination, setExamination] = useState<Examination>();
  if (examination) return <Verdict {...examination} />;
  const total = caseCount(assignment.tasks);
  const start = (): void => {
    setResults([]);
    void examine(assignment, backend, stopper.signal, setResults).then(setExamination);
  };
  return (
    <Screen title="Does this device compute what WGSL says it must?">
      <p>
        This page runs {counted(total, 'case')} on <strong>{backend.info.device}</strong>
        {backend.info.software && ', a software device'}, and judges each result by the specification. It
        needs no network, and sends nothing.
      </p>
      <p class="hint">Some kernels crash a faulty driver, so save your work in other tabs first.</p>
      <button
        type="button"
        class={results ? undefined : 'primary'}
        onClick={results ? () => stopper.abort() : start}
      >
        {results ? 'Stop' : 'Start'}
      </button>
      {results && (
        <p>
          <progress aria-label="Cases done" max={total} value={results.length} />
          {[`${figure(results.length)} of ${figure(total)}`, ...countPhrases(standingOf(results))].join(', ')}
        </p>
      )}
    </Screen>
  );
}
