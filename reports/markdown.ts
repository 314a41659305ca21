/** One backend's results as Markdown that fits a pull-request comment. */
import { omissionsOf } from '../harness/results/exit-code.ts';
import { type Fault, faultsOf, suspicionOf, witnessesOf } from './faults.ts';
import { clipped, code, codeBlock, table } from './markdown-text.ts';
import { counted, countPhrases, evidenceOf, standingOf } from './standing.ts';
import { detailLines, repeatCommand, replayCommand, rowsOf } from './summary.ts';
import { type Column, gapsIn, surprisesIn } from './survey.ts';
import { plainText } from './text.ts';
import { columnTone, type Tone, toneOf } from './tone.ts';

/** GitHub takes 65,536 characters in a comment. */
export const MARKDOWN_LIMIT = 60_000;
const ROWS_SHOWN = 40;
const FAULTS_IN_FULL = 10;
const GAPS_SHOWN = 10;

const MARKS: Readonly<Record<Tone, string>> = {
  fail: '❌',
  error: '⚠️',
  pass: '✅',
  qualified: '🟡',
  undetermined: '❔',
  unsupported: '➖',
  'not run': '➖',
};

const span = (text: string, length = 160): string => code(clipped(plainText(text), length));
const block = (text: string, language?: string): string =>
  codeBlock(clipped(plainText(text), 2500), language);

function matrix({ run, results }: Column): string {
  const rows = [...rowsOf({ ...run, results: [...results] })].map(([name, own]) => ({
    name,
    standing: standingOf(own),
  }));
  // When some must go, those with failures stay.
  if (rows.length > ROWS_SHOWN) rows.sort((a, b) => b.standing.counts.fail - a.standing.counts.fail);
  return table([
    ['Cases', 'Results', 'Evidence'],
    ...rows
      .slice(0, ROWS_SHOWN)
      .map(({ name, standing }) => [
        span(name, 80),
        `${MARKS[toneOf(standing)]} ${countPhrases(standing).join(', ')}`,
        evidenceOf(standing),
      ]),
    ...(rows.length > ROWS_SHOWN ? [[`and ${rows.length - ROWS_SHOWN} more`, '', '']] : []),
  ]);
}

function describeFault(fault: Fault, rank: number): string {
  const { status, title, cases, known, finding, results, column } = fault;
  const line = `**${status}**${known ? ' (known)' : ''}: ${span(title)}, ${counted(cases, 'case')}`;
  if (known || rank >= FAULTS_IN_FULL) return `- ${line}`;
  const shown = witnessesOf(fault)[0] ?? results[0]!;
  return [
    line,
    '<details><summary>Details</summary>',
    `Points at: ${span(suspicionOf(fault).suspect)}`,
    ...(finding?.kernels.slice(0, 1).map((kernel) => block(kernel, 'wgsl')) ?? []),
    block(detailLines({ ...shown, differences: shown.differences?.slice(0, 2) }).join('\n')),
    block(replayCommand(column.run, results[0]!), 'sh'),
    '</details>',
  ].join('\n\n');
}

export function markdownReport(column: Column): string {
  const { backend, run } = column;
  const standing = standingOf(column.results);
  const faults = faultsOf(column);
  const surprises = run.gate && surprisesIn(column);
  const parts = [
    `### ${MARKS[columnTone(column)]} gpuconform on ${span(backend.id)}${backend.emulated ? ' (emulated)' : ''}: ${countPhrases(standing).join(', ') || 'not run'}`,
    `Device ${span(backend.device)}, driver ${span(backend.driver || 'unknown')}; ${evidenceOf(standing)}.`,
    backend.emulated && '> This is an emulation on the CPU. It is no evidence about the real API.',
    ...gapsIn(run, span)
      .slice(0, GAPS_SHOWN)
      .map((gap) => `> The run ${gap}.`),
    ...omissionsOf(run, [backend]).map((omission) => `> On this backend, ${omission}.`),
    surprises && `**${counted(surprises.length, 'difference')} from the baseline.**`,
    surprises
      ?.slice(0, 20)
      .map(({ kind, case: id, detail }) => `- ${kind}: ${span(id ?? backend.id, 80)}, ${span(detail, 80)}`)
      .join('\n'),
    matrix(column),
    `To repeat the run (seed ${run.seed}, gpuconform ${span(run.tool)}):`,
    block(repeatCommand(run), 'sh'),
    faults.length > 0 && '#### What is broken',
  ];
  let text = parts.filter(Boolean).join('\n\n');
  for (const [rank, fault] of faults.entries()) {
    const longer = `${text}\n\n${describeFault(fault, rank)}`;
    if (longer.length > MARKDOWN_LIMIT - 100 || rank === ROWS_SHOWN)
      return `${text}\n\nThe HTML report has ${faults.length - rank} more.\n`;
    text = longer;
  }
  return `${text}\n`;
}
