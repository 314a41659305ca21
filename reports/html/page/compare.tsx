/** One run against another, or one backend against another. */
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import {
  CHANGE_KINDS,
  type Change,
  type ChangeKind,
  changesBetween,
  concludeComparison,
  incomparability,
} from '../../../harness/results/compare.ts';
import { EXIT } from '../../../harness/results/exit-code.ts';
import type { Run } from '../../../harness/results/schema.ts';
import { figure } from '../../standing.ts';
import { backendLabel } from '../../summary.ts';
import type { Survey } from '../../survey.ts';
import { Empty, Facts, Heads, Path, Rows, Table } from './layout.tsx';
import { ResultMark } from './marks.tsx';
import { Choice, caseLink, useView } from './view.tsx';

const TITLES: Readonly<Record<ChangeKind, string>> = {
  regressed: 'Regressed',
  changed: 'Fails in a new way',
  missing: 'No longer run',
  fixed: 'Fixed',
  added: 'New, and failing',
};

interface Side {
  readonly key: string;
  readonly label: string;
  readonly run: Run;
}

function sidesOf({ runs, columns }: Pick<Survey, 'runs' | 'columns'>): Side[] {
  const whole = runs.map(({ name, run }) => ({ key: `run:${name}`, label: `all of ${name}`, run }));
  const single = columns.map(({ key, label, run, backend, results }) => ({
    key,
    label,
    run: { ...run, backends: [backend], results: [...results] },
  }));
  return runs.length > 1 ? [...whole, ...single] : single;
}

function Changes({ kind, changes }: { kind: ChangeKind; changes: readonly Change[] }): JSX.Element | null {
  if (changes.length === 0) return null;
  return (
    <section>
      <h2>
        {TITLES[kind]} <span class="count">{figure(changes.length)}</span>
      </h2>
      <Table look="stacking" head={<Heads names={['Case', 'Backend', 'Old', 'New']} />}>
        <Rows items={changes} first={20}>
          {(change) => (
            <tr>
              <th scope="row">
                <a href={caseLink(change.case)}>
                  <Path id={change.case} />
                </a>
              </th>
              <td>{change.backend}</td>
              <td data-label="Old">
                <ResultMark result={change.before} />
              </td>
              <td data-label="New">
                <ResultMark result={change.after} />
              </td>
            </tr>
          )}
        </Rows>
      </Table>
    </section>
  );
}

function Comparison({ before, after }: { before: Run; after: Run }): JSX.Element {
  const obstacle = incomparability(before, after);
  if (obstacle) return <p class="notice">These cannot be compared: {obstacle}.</p>;
  const changes = changesBetween(before, after);
  const { code, reason } = concludeComparison(before, after, changes);
  const isWhole = code !== EXIT.couldNotTest;
  if (isWhole && changes.length === 0)
    return <Empty>Nothing regressed, changed, went missing or was fixed.</Empty>;
  return (
    <>
      {!isWhole && <p class="notice">This comparison is not whole: {reason}.</p>}
      {CHANGE_KINDS.map((kind) => (
        <Changes key={kind} kind={kind} changes={changes.filter((change) => change.kind === kind)} />
      ))}
    </>
  );
}

export function CompareView(): JSX.Element {
  const { runs, columns, params } = useView();
  const sides = useMemo(() => sidesOf({ runs, columns }), [runs, columns]);
  const [before, after] = ['old', 'new'].map(
    (name, i) => sides.find(({ key }) => key === params.get(name)) ?? sides[i],
  );
  if (!before || !after)
    return (
      <Empty>
        There is nothing to compare with. <code>gpuconform report OLD NEW</code> puts two runs in one page.
      </Empty>
    );
  const options = sides.map(({ key, label }) => [key, label] as const);
  const devices = ({ run }: Side) =>
    run.backends.map((each) => (
      <div key={each.id}>{`${backendLabel(each)}: ${each.device}, ${each.driver}`}</div>
    ));
  return (
    <>
      <h1>Compare</h1>
      <div class="controls">
        <Choice name="old" label="Old" value={before.key} options={options} />
        <Choice name="new" label="New" value={after.key} options={options} />
      </div>
      <Facts
        facts={[
          ['Old', devices(before)],
          ['New', devices(after)],
        ]}
      />
      <Comparison before={before.run} after={after.run} />
    </>
  );
}
