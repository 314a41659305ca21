/** The rows of the matrix: cases grouped by the segments of their ids, or by their feature tags. */
import { groupBy } from '../../../harness/kernel/group-by.ts';
import { isTrouble, type Standing, standingOf } from '../../standing.ts';
import type { Column, Row } from '../../survey.ts';
import { matcherOf } from './view.tsx';

export interface Branch {
  /** Unique in the tree. */
  readonly key: string;
  readonly name: string;
  readonly rows: readonly Row[];
  /** Worked out when the branch is first opened. A single case has none. */
  readonly children?: () => readonly Branch[];
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

/** A level with a single branch is joined to the one above. */
export function bySuite(rows: readonly Row[], depth = 0, shownFrom = depth): Branch[] {
  const pathOf = ({ id }: Row, from: number): string =>
    id
      .split('/', depth + 1)
      .slice(from)
      .join('/');
  const isWhole = (row: Row): boolean => pathOf(row, 0) === row.id;
  return [...groupBy(rows, (row) => pathOf(row, 0) + (isWhole(row) ? '' : '/'))].map(([key, own]): Branch => {
    const name = pathOf(own[0]!, shownFrom);
    if (isWhole(own[0]!)) return { key, name, rows: own };
    const next = (row: Row): string | undefined => row.id.split('/')[depth + 1];
    if (depth > 0 && own.every((row) => next(row) === next(own[0]!))) {
      const [sole, ...others] = bySuite(own, depth + 1, shownFrom);
      if (others.length === 0) return sole!;
    }
    return { key, name, rows: own, children: once(() => bySuite(own, depth + 1)) };
  });
}

/** A search that names some tags shows those tags alone, not all the others of their cases. */
export function byFeature(rows: readonly Row[], query: string): Branch[] {
  const tagged = new Map<string, Row[]>();
  for (const row of rows) {
    for (const tag of row.info?.tags.length ? row.info.tags : ['other:untagged']) {
      if (!tagged.has(tag)) tagged.set(tag, []);
      tagged.get(tag)!.push(row);
    }
  }
  const words = query.split(/\s+/).filter(Boolean).map(matcherOf);
  const named = [...tagged.keys()].filter((tag) => words.some((matches) => matches(tag)));
  const tagBranch = (tag: string, name: string): Branch => {
    const own = tagged.get(tag)!;
    const cases = once(() => own.map((row) => ({ key: row.id, name: row.id, rows: [row] })));
    return { key: tag, name, rows: own, children: cases };
  };
  if (named.length > 0) return named.sort().map((tag) => tagBranch(tag, tag));
  return [...groupBy([...tagged.keys()].sort(), (tag) => tag.split(':')[0]!)].map(([kind, tags]) => ({
    key: `${kind}:`,
    name: kind,
    rows: [...new Set(tags.flatMap((tag) => tagged.get(tag)!))],
    children: once(() => tags.map((tag) => tagBranch(tag, tag.slice(kind.length + 1) || tag))),
  }));
}

export function standingIn(rows: readonly Row[], { index, run }: Column): Standing {
  const gaps = run.command === 'hunt' ? [] : rows.filter(({ cells, planned }) => planned && !cells[index]);
  return standingOf(
    rows.flatMap(({ cells }) => cells[index] ?? []),
    gaps.length,
  );
}

export function hasFailure({ cells }: Row): boolean {
  return cells.some((cell) => cell?.some(isTrouble));
}

/** Whether the backends that ran the case disagree on its status. */
export function hasDifference({ cells }: Row): boolean {
  return new Set(cells.flatMap((cell) => cell?.map(({ status }) => status) ?? [])).size > 1;
}
