import { digest } from '../kernel/hash.ts';
import type { Result, Status } from '../results/schema.ts';
import { DRIVER_REFUSED, TRANSLATOR_REFUSED } from './protocol.ts';

/** A result, less the names of its case and backend. */
export type Verdict = Omit<Result, 'case' | 'backend'>;

const MESSAGE_LIMIT = 4000;

/** As in `kernel.wgsl:3:9: no register`, which is no time of day. */
const LOCATED = /^\S*[^\d\s]:\d+:\d+:? +(?!warning|note|info|remark)\S/i;
/** More than `Error:`, with no code, version or time in it. */
const IN_WORDS = /^(?!error:?$)[^\d=;(){}]+$/i;
/** wgpu's chain of causes, of which the last is the fault. */
const LAST_CAUSE = /^Caused by:\n(?: +.*\n)* +(\S.*)/m;

/** Our heading is the same for all of a translator's refusals, but a banner or quoted source would vary within one. */
function openingOf(log: string, lines: readonly string[]): string {
  const [first = '', ...rest] = lines.filter((line) => line !== '');
  if (first !== TRANSLATOR_REFUSED && first !== DRIVER_REFUSED) return first;
  const diagnostic =
    (first === DRIVER_REFUSED ? LAST_CAUSE.exec(log)?.[1] : undefined) ??
    rest.find((line) => LOCATED.test(line) || (rest.length === 1 && IN_WORDS.test(line)));
  return diagnostic ? `${diagnostic}; ${first}` : first;
}

/** The line of a log that names the fault, less the paths, names and numbers that vary from case to case. */
export function gistOf(log: string): string {
  const lines = log.split('\n').map((line) => line.trim());
  const panic = lines.findIndex((line) => line.includes('panicked at'));
  const telling =
    (panic >= 0 ? lines[panic + 1] : undefined) ??
    lines.findLast((line) => /^= (?!note|help)/.test(line))?.slice(2) ??
    lines.find((line) => /\berror\b.*?: *\S|assert/i.test(line)) ??
    lines.findLast((line) => /^([\w.]+(Error|Exception)(:|$)|Exception: *\S)/.test(line)) ??
    openingOf(log, lines);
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
