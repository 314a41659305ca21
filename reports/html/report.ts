/** Runs as one self-contained page. The code that shows them is in `page/`. */
import { groupBy } from '../../harness/kernel/group-by.ts';
import type { Result, Run } from '../../harness/results/schema.ts';
import { withNote } from '../../harness/results/status.ts';
import { isTrouble } from '../standing.ts';
import { caveatsOf, type NamedRun } from '../survey.ts';
import { terminalReport } from '../terminal.ts';
import { htmlDocument } from './document.ts';

/** Characters of wrong values, logs, curves and images in one page. Every result keeps its verdict and its counts. */
const DETAIL_BUDGET = 12_000_000;

const detailsOf = ({ differences, message, batch, accuracy, images }: Result): unknown[] => [
  images,
  differences,
  message,
  batch,
  accuracy?.curve,
];

function withoutDetails(result: Result): Result {
  const {
    differences: _differences,
    message: _message,
    batch: _batch,
    images: _images,
    accuracy,
    ...verdict
  } = result;
  return withNote(
    { ...verdict, accuracy: accuracy && { ...accuracy, curve: [] } },
    'The details are left out of this page. They are in results.json.',
  );
}

/** Spends the budget on one result of each fault and suite before a second of any. */
function abridged(run: Run, budget: number): Run {
  const groups = groupBy(
    run.results.filter((result) => isTrouble(result) || result.accuracy || result.images),
    ({ backend, status, finding, case: id }) => `${backend} ${status} ${finding ?? id.split('/')[0]}`,
  );
  const ranked = [...groups.values()].flatMap((group) => group.map((result, rank) => ({ result, rank })));
  const dropped = new Set<Result>();
  let left = budget;
  for (const { result } of ranked.sort((a, b) => a.rank - b.rank)) {
    if (left > 0) left -= JSON.stringify(detailsOf(result)).length;
    else dropped.add(result);
  }
  return {
    ...run,
    results: run.results.map((result) => (dropped.has(result) ? withoutDetails(result) : result)),
  };
}

export function htmlReport(runs: readonly NamedRun[], detailBudget = DETAIL_BUDGET): string {
  const shown = runs.map(({ name, run }) => ({ name, run: abridged(run, detailBudget / runs.length) }));
  return htmlDocument({
    title: 'gpuconform report',
    script: 'report',
    json: JSON.stringify(shown),
    fallback: [...caveatsOf(runs), ...shown.map(({ name, run }) => terminalReport(run, name))].join('\n'),
  });
}
