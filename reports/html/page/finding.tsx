/** One fault: its kernel, its values, and what the other backends make of it. */
import type { JSX } from 'preact';
import type { Language } from '../../../harness/kernel/case.ts';
import type { Finding, Result } from '../../../harness/results/schema.ts';
import { type Fault, suspicionOf, witnessesOf } from '../../faults.ts';
import { counted, isTrouble } from '../../standing.ts';
import { findingCommand, replayCommand } from '../../summary.ts';
import { Code } from './code.tsx';
import { BackendName, Heads, Missing, Rows, Table } from './layout.tsx';
import { Evidence, ResultMark } from './marks.tsx';
import { ResultDetails } from './result.tsx';
import { caseLink, useColumn, useView } from './view.tsx';

const LANGUAGE_NAMES: Readonly<Record<Language, string>> = {
  wgsl: 'WGSL',
  opencl: 'OpenCL C',
  cuda: 'CUDA',
  msl: 'MSL',
  spirv: 'SPIR-V in base64',
};

function agreement(own: Result, other: Result | undefined): string {
  if (!other || other === own) return '';
  if (!isTrouble(other)) return other.status === 'pass' ? '' : (other.message ?? '');
  if (other.status !== own.status) return 'fails in another way';
  if (own.digest === undefined) return 'fails too';
  return other.digest === own.digest ? 'fails in just the same way' : 'fails too, but differently';
}

function Witnesses({ fault, results }: { fault: Fault; results: readonly Result[] }): JSX.Element {
  return (
    <Table head={<Heads names={['Backend', 'Result', 'Remark']} />}>
      {useView()
        .columns.filter(({ run }) => run === fault.column.run)
        .map((column) => {
          const result = results.find(({ backend }) => backend === column.backend.id);
          return (
            <tr key={column.key}>
              <th scope="row">
                <BackendName column={column} />
                <small>{column.backend.device}</small>
              </th>
              <td>
                <ResultMark result={result} />
              </td>
              <td>{column === fault.column ? 'this finding' : agreement(results[0]!, result)}</td>
            </tr>
          );
        })}
    </Table>
  );
}

function Kernels({ finding }: { finding: Finding }): JSX.Element {
  const { kernels, sources, attempts, minimal } = finding;
  const others = sources.filter(({ text }) => !kernels.includes(text));
  const effort = `Reduced in ${counted(attempts, 'run')}${minimal ? '' : ', and cut short'}.`;
  return (
    <>
      {kernels.length > 0 && (
        <section>
          <h2>{attempts > 0 ? 'Reduced kernel' : 'Kernel'}</h2>
          <p class="hint">
            {attempts > 0 ? effort : 'It was not reduced.'}{' '}
            {others.length === 0 && 'The backend got this very text.'}
          </p>
          {kernels.map((text) => (
            <Code key={text} text={text} language="wgsl" />
          ))}
        </section>
      )}
      {others.map(({ language, text }) => (
        <section key={text}>
          <h2>What the backend got: {LANGUAGE_NAMES[language]}</h2>
          <Code text={text} language={language} />
        </section>
      ))}
    </>
  );
}

export function FindingView(): JSX.Element {
  const { faults, params } = useView();
  const column = useColumn();
  const fault = faults.find((each) => each.column === column && each.id === params.get('id'));
  if (!fault) return <Missing />;
  const { finding, results } = fault;
  const { run, backend } = fault.column;
  const witnesses = witnessesOf(fault);
  const { suspect, reason } = suspicionOf(fault);
  return (
    <>
      <h1 class="clamped">{fault.title || fault.id}</h1>
      <p class="byline">
        <ResultMark result={fault} /> <BackendName column={fault.column} /> <span>{backend.device}</span>
        <span>{counted(fault.cases, 'case')}</span> {results[0]!.finding && <code>{fault.id}</code>}
      </p>
      <p class="callout">
        <strong>Points at {suspect}.</strong> {reason}
      </p>
      {finding && <Kernels finding={finding} />}
      <section>
        <h2>What happened{finding ? '' : ` in ${results[0]!.case}`}</h2>
        <ResultDetails result={witnesses[0] ?? results[0]!} />
      </section>
      <section>
        <h2>The same kernel on each backend</h2>
        <Witnesses fault={fault} results={witnesses} />
      </section>
      <section>
        <h2>Replay</h2>
        {finding && (
          <>
            <p class="hint">
              This kernel, from the folder of the run. If a config defines the backend, add{' '}
              <code>--config FILE</code>:
            </p>
            <Code text={findingCommand(run, finding)} />
          </>
        )}
        <p class="hint">The first of its cases:</p>
        <Code text={replayCommand(run, results[0]!)} />
      </section>
      <section>
        <h2>Cases</h2>
        <Table head={<Heads names={['Case', 'Result', 'Evidence']} />}>
          <Rows items={results} first={10}>
            {(result) => (
              <tr>
                <th scope="row">
                  <a href={caseLink(result.case)}>{result.case}</a>
                  {result.count !== undefined && <small>{counted(result.count, 'more case')}</small>}
                  {result.seed !== undefined && <small>seed {result.seed}</small>}
                </th>
                <td>
                  <ResultMark result={result} />
                </td>
                <td>
                  <Evidence sum={result} emulated={backend.emulated} />
                </td>
              </tr>
            )}
          </Rows>
        </Table>
      </section>
    </>
  );
}
