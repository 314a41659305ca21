/** Verdicts as the page draws them. Each has its own sign, word and pattern, so that none rests on colour. */
import type { ComponentChildren, JSX } from 'preact';
import type { Result } from '../../../harness/results/schema.ts';
import { countPhrases, evidenceOf, KINDS, type Kind, kindOf, type Standing } from '../../standing.ts';

/** Strokes on a grid of 16. */
const SIGNS: Readonly<Record<Kind, string>> = {
  pass: 'M4.5 8.3l2.4 2.4 4.6-5',
  fail: 'M5 5l6 6M11 5l-6 6',
  error: 'M8 4.2v4.6M8 11.7v.1',
  undetermined: 'M6 6.3a2 2 0 1 1 2.8 1.8c-.6.3-.8.6-.8 1.1M8 11.7v.1',
  unsupported: 'M3.2 12.8l9.6-9.6',
  'not run': 'M5.5 8h5',
};

const MEANINGS: Readonly<Record<Kind, string>> = {
  pass: 'every value checked is allowed',
  fail: 'a wrong value, refusal, acceptance, crash or hang, or too little checked',
  error: 'a fault of gpuconform',
  undetermined: 'nothing could be checked',
  unsupported: 'the device lacks what it needs',
  'not run': 'the run has no result for it',
};

/** A list that wraps only between its phrases. */
export const unbroken = (phrases: readonly string[]): string =>
  phrases.map((phrase) => phrase.replaceAll(' ', '\u00a0')).join(', ');

export const classOf = (kind: Kind): string => kind.replace(' ', '-');

export function Mark({ kind, children }: { kind: Kind; children?: ComponentChildren }): JSX.Element {
  return (
    <span class={`mark ${classOf(kind)}`}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <rect x="0.8" y="0.8" width="14.4" height="14.4" rx={kind === 'fail' || kind === 'error' ? 2 : 8} />
        <path d={SIGNS[kind]} />
      </svg>
      <span>{children ?? kind}</span>
    </span>
  );
}

export function ResultMark({
  result,
}: {
  result?: Pick<Result, 'status' | 'known' | 'tooLittle'>;
}): JSX.Element {
  if (!result) return <Mark kind="not run" />;
  const remark = (result.known && ' (known)') || (result.tooLittle && ' (too little checked)') || '';
  return <Mark kind={kindOf(result)}>{result.status + remark}</Mark>;
}

export function Bar({ standing: { counts, total } }: { standing: Standing }): JSX.Element {
  return (
    <span class="bar" aria-hidden="true">
      {KINDS.map(
        (kind) =>
          counts[kind] > 0 && (
            <i key={kind} class={classOf(kind)} style={{ flexGrow: (100 * counts[kind]) / total }} />
          ),
      )}
    </span>
  );
}

export function Evidence(props: { sum: Parameters<typeof evidenceOf>[0]; emulated?: boolean }): JSX.Element {
  return <small>{(props.emulated ? 'emulated; ' : '') + evidenceOf(props.sum)}</small>;
}

/** The counts of many results, and how much they checked. */
export function Tally({ standing, emulated }: { standing: Standing; emulated: boolean }): JSX.Element {
  const [first, ...rest] = countPhrases(standing);
  if (standing.kind === 'not run') return <Mark kind="not run" />;
  return (
    <>
      <span class="counts">
        <Mark kind={standing.kind}>{first}</Mark> <span class="rest">{unbroken(rest.slice(0, 1))}</span>
      </span>
      <Bar standing={standing} />
      <Evidence sum={standing} emulated={emulated} />
      <small>{unbroken(rest.slice(1))}</small>
    </>
  );
}

export function Legend(): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {KINDS.map((kind) => (
        <li key={kind}>
          <Mark kind={kind} /> {MEANINGS[kind]}
        </li>
      ))}
      <li>
        <span class="label emulated">emulated</span> a stand-in on the CPU, and no evidence about the real API
      </li>
    </ul>
  );
}
