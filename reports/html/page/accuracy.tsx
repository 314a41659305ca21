/** The worst error of each float builtin on each backend, and its plots. */
import type { JSX } from 'preact';
import type { Result } from '../../../harness/results/schema.ts';
import { kindOf } from '../../standing.ts';
import { BackendHeads, Empty, Path, Rows, Table } from './layout.tsx';
import { classOf, Mark, ResultMark } from './marks.tsx';
import { numeral, Plots } from './plot.tsx';
import { caseLink, matcherOf, Search, useView } from './view.tsx';

function Worst({ result, emulated }: { result?: Result; emulated: boolean }): JSX.Element {
  const kind = result ? kindOf(result) : 'not run';
  const accuracy = result?.accuracy;
  const remarks = [
    kind !== 'pass' && result?.status,
    emulated && 'emulated',
    accuracy?.native?.met === false && 'past its own bound',
  ];
  return (
    <td class={`cell ${classOf(kind)}${emulated ? ' emulated' : ''}`}>
      {accuracy ? (
        <>
          <Mark kind={kind}>{numeral(accuracy.worstUlp)} ULP</Mark>{' '}
          <span class="rest">{remarks.filter(Boolean).join(', ')}</span>
        </>
      ) : (
        <ResultMark result={result} />
      )}
    </td>
  );
}

export function AccuracyView(): JSX.Element {
  const { rows, columns, params, adjust } = useView();
  const matches = matcherOf(params.get('q'));
  const measured = [...rows.values()].filter(({ cells }) => cells.some((cell) => cell?.[0]?.accuracy));
  const shown = measured.filter(({ id }) => matches(id));
  const open = params.get('plot') ?? shown[0]?.id;
  return (
    <>
      <h1>Accuracy</h1>
      <p class="hint">
        The worst error seen, in units in the last place. A large one may be allowed: near zero, WGSL bounds
        some builtins by absolute error.
      </p>
      <div class="controls">
        <Search label="Search builtins" />
      </div>
      {shown.length === 0 ? (
        <Empty>
          {measured.length > 0
            ? 'No builtin matches.'
            : 'Nothing was measured. The accuracy suite does that.'}
        </Empty>
      ) : (
        <Table look="matrix" head={<BackendHeads first="Worst error" />}>
          <Rows items={shown} first={200}>
            {(row) => (
              <>
                <tr>
                  <th scope="row">
                    <button
                      type="button"
                      class="twisty"
                      aria-expanded={row.id === open}
                      onClick={() => adjust({ plot: row.id === open ? 'none' : row.id })}
                    >
                      <span>
                        <Path id={row.id.replace(/^accuracy\//, '')} />
                      </span>
                    </button>
                  </th>
                  {columns.map(({ key, index, backend }) => (
                    <Worst key={key} result={row.cells[index]?.[0]} emulated={backend.emulated} />
                  ))}
                </tr>
                {row.id === open && (
                  <tr>
                    <td colSpan={columns.length + 1}>
                      <div class="drawer">
                        <Plots row={row} />
                        <a href={caseLink(row.id)}>Results of {row.id}</a>
                      </div>
                    </td>
                  </tr>
                )}
              </>
            )}
          </Rows>
        </Table>
      )}
    </>
  );
}
