/** Cases on which no backend is wrong, and yet they do not all write the same values. */
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { figure } from '../../standing.ts';
import { isOfFiles } from '../../summary.ts';
import { campsOf } from '../../survey.ts';
import { BackendHeads, Empty, Path, Rows, Table } from './layout.tsx';
import { ResultMark } from './marks.tsx';
import { caseLink, matcherOf, Search, useView } from './view.tsx';

export function VariationView(): JSX.Element {
  const { rows, columns, params } = useView();
  const varying = useMemo(
    () =>
      [...rows.values()].flatMap((row) => {
        const camps = campsOf(row, columns);
        return camps ? [{ row, camps }] : [];
      }),
    [rows, columns],
  );
  const matches = matcherOf(params.get('q'));
  const shown = varying.filter(({ row }) => matches(row.id));
  return (
    <>
      <h1>Allowed differences</h1>
      <p class="hint">
        Backends with the same letter wrote the same values. Those with different letters did not, and neither
        broke a rule that was checked: do not count on these results being equal from device to device.
      </p>
      {columns.some(({ run }) => isOfFiles(run)) && (
        <p class="hint">
          Where a case's values are undetermined, one of them may still be wrong. Cases of different runs are
          paired by name, so their files may differ.
        </p>
      )}
      <div class="controls">
        <Search label="Search cases" />
        <output>
          {figure(shown.length)} of {figure(rows.size)} cases
        </output>
      </div>
      {shown.length === 0 ? (
        <Empty>
          {columns.length > 1 ? 'No such differences were seen.' : 'This takes two backends or more.'}
        </Empty>
      ) : (
        <Table look="matrix letters" head={<BackendHeads first="Case" />}>
          <Rows items={shown}>
            {({ row, camps }) => (
              <tr key={row.id}>
                <th scope="row">
                  <a href={caseLink(row.id)}>
                    <Path id={row.id} />
                  </a>
                </th>
                {columns.map((column) => {
                  const camp = camps.findIndex((members) => members.includes(column));
                  return (
                    <td key={column.key} class={column.backend.emulated ? 'emulated' : undefined}>
                      {camp < 0 ? (
                        <ResultMark result={row.cells[column.index]?.[0]} />
                      ) : (
                        <span class={`camp camp-${camp % 4}`}>{(camp + 10).toString(36).toUpperCase()}</span>
                      )}
                    </td>
                  );
                })}
              </tr>
            )}
          </Rows>
        </Table>
      )}
    </>
  );
}
