/** A status badge for one backend, as SVG. */
import { countPhrases, standingOf } from './standing.ts';
import { backendLabel } from './summary.ts';
import { type Column, isPartial, surprisesIn } from './survey.ts';
import { markupText } from './text.ts';
import { columnTone, type Tone } from './tone.ts';

const GREY = '#656d76';
const COLOURS: Readonly<Record<Tone, string>> = {
  fail: '#cf222e',
  error: '#8250df',
  pass: '#1a7f37',
  qualified: '#9a6700',
  undetermined: GREY,
  unsupported: GREY,
  'not run': GREY,
};
const PADDING = 7;

/** The font is the reader's, so the text is fitted to an estimate. */
const widthOf = (text: string): number => Math.round([...text].length * 6.2) + 2 * PADDING;

function half(text: string, x: number, colour: string): string {
  const width = widthOf(text);
  return `<rect x="${x}" width="${width}" height="20" fill="${colour}"/><text x="${x + PADDING}" y="14" fill="#fff" textLength="${width - 2 * PADDING}">${markupText(text)}</text>`;
}

export function badge(column: Column): string {
  const label = `gpuconform: ${backendLabel(column.backend)}`;
  const phrases = [
    ...countPhrases(standingOf(column.results)),
    ...(surprisesIn(column).length > 0 ? ['off its baseline'] : []),
    ...(isPartial(column) ? ['partial'] : []),
  ];
  const message = phrases.join(', ') || 'not run';
  const width = widthOf(label) + widthOf(message);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<title>${markupText(`${label}: ${message}`)}</title>
<clipPath id="round"><rect width="${width}" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)">${half(label, 0, '#424a53')}${half(message, widthOf(label), COLOURS[columnTone(column)])}</g>
</svg>
`;
}
