/** One case on every backend. */
import type { JSX } from 'preact';
import type { CaseInfo, Result } from '../../../harness/results/schema.ts';
import { defectLines } from '../../errors.ts';
import { counted, isTrouble } from '../../standing.ts';
import { replayCommand } from '../../summary.ts';
import { type Column, campsOf } from '../../survey.ts';
import { Images } from './buffers.tsx';
import { Code } from './code.tsx';
import { BackendName, Facts, Missing, Path } from './layout.tsx';
import { Evidence, ResultMark } from './marks.tsx';
import { Plots } from './plot.tsx';
import { ResultDetails } from './result.tsx';
import { faultLink, fragmentOf, useView } from './view.tsx';

function About({ info }: { info: CaseInfo }): JSX.Element {
  const { file, report, tags, causes, boundsOnly, unchecked, unexecuted } = info;
  const defects = defectLines(info);
  const lines = (texts?: readonly string[]) => texts?.map((text) => <div key={text}>{text}</div>);
  const tagLinks = tags.map((tag) => (
    <a key={tag} class="chip" href={fragmentOf({ by: 'feature', q: tag })}>
      {tag}
    </a>
  ));
  return (
    <Facts
      facts={[
        ['File', file],
        [
          'Bug report',
          report && /^https?:\/\//.test(report) ? (
            <a key="report" href={report} rel="noreferrer">
              {report}
            </a>
          ) : (
            report
          ),
        ],
        ['Defects of the kernel', defects.length > 0 && lines(defects)],
        [
          'Not bounded by the spec',
          lines(
            causes?.map(
              ({ cause, line, count }) =>
                `${counted(count, 'value')}: ${cause}${line ? ` (line ${line})` : ''}`,
            ),
          ),
        ],
        ['Written, but not checked', unchecked?.join(', ')],
        ['Held to no tolerance', boundsOnly?.join(', ')],
        [
          'Never executed',
          unexecuted?.map((each) => `${each.file ?? file ?? ''}:${each.line}:${each.column}`).join(', '),
        ],
        ['Features', tags.length > 0 && tagLinks],
      ]}
    />
  );
}

function Outcome({ column, result }: { column: Column; result?: Result }): JSX.Element {
  const fault = useView().faults.find(
    (each) => result && each.column === column && each.results.includes(result),
  );
  return (
    <section class="panel">
      <h2 class="byline">
        <BackendName column={column} /> <ResultMark result={result} />
        {result?.count !== undefined && <span>{counted(result.count, 'case')}</span>}
        {result && <Evidence sum={result} emulated={column.backend.emulated} />}
      </h2>
      {fault && (
        <p class="clamped">
          Finding: <a href={faultLink(fault)}>{fault.title || fault.id}</a>
        </p>
      )}
      {result && <ResultDetails result={result} />}
      {result && isTrouble(result) && !result.count && <Code text={replayCommand(column.run, result)} />}
    </section>
  );
}

export function CaseView(): JSX.Element {
  const { rows, columns, params } = useView();
  const row = rows.get(params.get('id') ?? '');
  if (!row) return <Missing />;
  const camps = campsOf(row, columns)?.map((camp) => camp.map(({ label }) => label).join(' = '));
  return (
    <>
      <h1>
        <Path id={row.id} />
      </h1>
      {row.info && <About info={row.info} />}
      {camps && (
        <p class="callout">
          <strong>Outputs differ where nothing forbids it:</strong> {camps.join('; ')}.
        </p>
      )}
      <Images images={row.info?.images} state="as expected" />
      <Plots row={row} />
      {columns.flatMap((column) =>
        (row.cells[column.index] ?? [undefined]).map((result) => (
          <Outcome
            key={`${column.key} ${result?.seed} ${result?.status} ${result?.finding}`}
            column={column}
            result={result}
          />
        )),
      )}
    </>
  );
}
