import { digest } from '../kernel/hash.ts';
import type { Result, Status } from '../results/schema.ts';
import { DRIVER_REFUSED } from './protocol.ts';

/** A result, less the names of its case and backend. */
export type Verdict = Omit<Result, 'case' | 'backend'>;

const MESSAGE_LIMIT = 4000;

/** A translator's log opens with our own words, which are the same for all its faults. */
function openingOf(lines: readonly string[]): string {
  const [first = '', second] = lines.filter((line) => line !== '');
  const isOurs = first.startsWith('the translator ') || first === DRIVER_REFUSED;
  return isOurs && second ? `${second}; ${first}` : first;
}

/** The line of a log that names the fault, less the paths, names and numbers that vary from case to case. */
export function gistOf(log: string): string {
  const lines = log.split('\n').map((line) => line.trim());
  const panic = lines.findIndex((line) => line.includes('panicked at'));
  const telling =
    (panic >= 0 ? lines[panic + 1] : undefined) ??
    lines.findLast((line) => /^= (?!note|help)/.test(line))?.slice(2) ??
    lines.find((line) => /\berror\b.*?: *\S|assert/i.test(line)) ??
    lines.findLast((line) => /^[\w.]+(Error|Exception)(:|$)/.test(line)) ??
    openingOf(lines);
  return telling
    .replace(/^(Shader '.*?' parsing|Pipeline constant) error: |^\S*:\d+:\d+:? */, '')
    .replace(/\S*[/\\]\S+[/\\]\S+/g, 'PATH')
    .replace(/(?<!\w)'[^']*'|`[^`]*`|"[^"]*"/g, 'NAME')
    .replace(/\b0x[\da-f]+\b|-?\b\d+(\.\d+)?(e[+-]?\d+)?\b/gi, 'N');
}

/** A verdict on a case of which no value was compared. */
export function bareVerdict(status: Status, log: string): Verdict {
  const half = MESSAGE_LIMIT / 2;
  const message = log.length > MESSAGE_LIMIT ? `${log.slice(0, half)}\n...\n${log.slice(-half)}` : log;
  const telling = status === 'rejected' || status === 'crash';
  return { status, checked: 0, undetermined: 0, message, digest: telling ? digest(gistOf(log)) : undefined };
}

/** The verdict for a backend that was given up. */
export function abandonedVerdict(reason: string): Verdict {
  return { ...bareVerdict('error', reason), abandoned: true };
}

/** The verdict for an exception of our own. */
export function errorVerdict(error: unknown): Verdict {
  return bareVerdict('error', error instanceof Error ? (error.stack ?? error.message) : String(error));
}
