/** One backend: what it is, what is broken on it, and how to repeat its run. */
import type { JSX } from 'preact';
import { groupBy } from '../../../harness/kernel/group-by.ts';
import { countResults } from '../../../harness/results/status.ts';
import { figure } from '../../standing.ts';
import { repeatCommand } from '../../summary.ts';
import type { Column } from '../../survey.ts';
import { Code } from './code.tsx';
import { FaultTable } from './findings.tsx';
import { Empty, Facts, Heads, Missing, Rows, Table } from './layout.tsx';
import { Card } from './overview.tsx';
import { caseLink, useColumn, useView } from './view.tsx';

function chips(names: readonly string[]): JSX.Element[] | string {
  if (names.length === 0) return 'none';
  return names.map((name) => (
    <code key={name} class="chip">
      {name}
    </code>
  ));
}

function Unsupported({ column }: { column: Column }): JSX.Element | null {
  const results = column.results.filter(({ status }) => status === 'unsupported');
  const reasons = [...groupBy(results, ({ message }) => message ?? 'no reason was recorded')];
  if (reasons.length === 0) return null;
  return (
    <section>
      <h2>What it does not support</h2>
      <Table head={<Heads names={['Reason', 'Cases', 'Example']} />}>
        <Rows items={reasons.sort(([, a], [, b]) => b.length - a.length)} first={10}>
          {([reason, own]) => (
            <tr key={reason}>
              <th scope="row">{reason}</th>
              <td class="number">{figure(countResults(own))}</td>
              <td>
                <a href={caseLink(own[0]!.case)}>{own[0]!.case}</a>
              </td>
            </tr>
          )}
        </Rows>
      </Table>
    </section>
  );
}

export function BackendView(): JSX.Element {
  const column = useColumn();
  const faults = useView().faults.filter((fault) => fault.column === column);
  if (!column) return <Missing />;
  const { backend, run } = column;
  const libraries = backend.libraries.map(({ name, version, sha256 }) => (
    <div key={name}>
      {name} {version} {sha256 && <small>SHA-256 {sha256}</small>}
    </div>
  ));
  return (
    <>
      <h1>{column.label}</h1>
      {backend.emulated && (
        <p class="notice">This is an emulation on the CPU. It is no evidence about the real API.</p>
      )}
      <div class="split">
        <Card column={column} />
        <Facts
          facts={[
            ['Device', backend.device + (backend.software ? ' (software)' : '')],
            ['Driver', backend.driver],
            ['API', `${backend.api}, compiling ${backend.languages.join(', ')}`],
            ['Libraries', libraries.length > 0 && libraries],
            ['Flags', chips(backend.flags)],
            ['Features', chips(backend.features)],
            ['WGSL extensions', backend.languages.includes('wgsl') && chips(backend.languageFeatures)],
          ]}
        />
      </div>
      <section>
        <h2>What is broken</h2>
        {faults.length > 0 ? <FaultTable faults={faults} first={15} /> : <Empty>Nothing failed.</Empty>}
      </section>
      <Unsupported column={column} />
      <section>
        <h2>Repeat the run</h2>
        <p class="hint">
          It started at {run.started} and took {run.seconds.toFixed(1)} s, with gpuconform {run.tool} and
          version {run.generator} of the generator.
        </p>
        <Code text={repeatCommand(run)} />
      </section>
      <section class="limits">
        <h2>Limits</h2>
        <Facts facts={Object.entries(backend.limits).map(([name, value]) => [name, figure(value)])} />
      </section>
    </>
  );
}
