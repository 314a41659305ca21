/** Error statistics, a kernel's defects, and statements that never ran, as text. */
import { groupBy } from '../harness/kernel/group-by.ts';
import type { BufferErrors, CaseInfo, Defect, Result } from '../harness/results/schema.ts';

function figure(value: number | undefined): string {
  if (value === undefined) return 'not finite';
  return value === 0 || (value >= 0.01 && value < 1e5)
    ? String(Number(value.toPrecision(3)))
    : value.toExponential(1);
}

function toleranceText({ tolerance, byDefault }: BufferErrors): string {
  const limits = Object.entries(tolerance).flatMap(([key, limit]) =>
    limit ? [`${key} ${figure(limit)}`] : [],
  );
  return `${byDefault ? 'default: ' : ''}${limits.join(', ') || 'exact'}`;
}

/** A heading, and a row for each buffer on each backend; nothing if no buffer has a tolerance. */
export function errorRows(results: readonly Result[]): string[][] {
  const rows = results.flatMap(({ backend, errors = [] }) =>
    errors.map((each) => [
      each.buffer,
      backend,
      ...[each.maxAbs, each.maxRel, each.maxUlp, each.nmse].map(figure),
      String(each.outside),
      each.worst ?? '',
      toleranceText(each),
    ]),
  );
  const heading = [
    'buffer',
    'backend',
    'max abs',
    'max rel',
    'max ULP',
    'NMSE',
    'outside',
    'worst',
    'tolerance',
  ];
  return rows.length > 0 ? [heading, ...[...groupBy(rows, ([buffer]) => buffer!).values()].flat()] : [];
}

/** A line for each file, such as `never executed: lens.wgsl, at 12:5, 30:3`. */
export function unexecutedLines({ unexecuted = [] }: CaseInfo): string[] {
  return [...groupBy(unexecuted, ({ file }) => file ?? 'the kernel')].map(([file, places]) => {
    const list = places.map(({ line, column }) => `${line}:${column}`).join(', ');
    return `never executed: ${file}, at ${list}`;
  });
}

/** The races and stray accesses of a case's kernel, and then those that it has on inputs that did not run. */
export function defectLines({ defects = [], avoided = [], file: own = '' }: CaseInfo): string[] {
  const told = ({ file = own, line, column, kind, message }: Defect): string =>
    `${file}:${line}:${column}: ${kind}: ${message}`;
  return [...defects.map(told), ...avoided.map((each) => `on other inputs, ${told(each)} (${each.inputs})`)];
}
