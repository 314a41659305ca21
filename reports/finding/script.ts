/** What every stand-alone reproducer does, and the pieces of source text that they share. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Margins } from '../../harness/engine/margins.ts';
import type { JobDispatch, JobModule, Pipeline } from '../../harness/engine/protocol.ts';
import type { Check } from './checks.ts';

export interface Script {
  readonly modules: readonly JobModule[];
  /** What to build. One with no entry point is a module alone. */
  readonly pipelines: readonly (Omit<Pipeline, 'entryPoint'> & { readonly entryPoint?: string })[];
  /** The kernel is invalid, so a refusal is the right outcome. */
  readonly invalid: boolean;
  /** Valid WGSL that must be accepted in place of the invalid kernel, for a refusal to count. */
  readonly control?: string;
  /** The WGSL language extensions that the kernels use. A device that lacks one may refuse them. */
  readonly languageFeatures: readonly string[];
  readonly buffers: readonly { readonly name: string; readonly bytes: Uint8Array }[];
  /** Of each buffer, for a hand-written kernel. */
  readonly margins?: readonly Margins[];
  /** Each runs the pipeline of the same index. */
  readonly dispatches: readonly JobDispatch[];
  /** The WebGPU features that the kernels need, but for hand-written versions. */
  readonly features?: readonly string[];
  /** The worst with which a device can take the dispatches, margins aside. */
  readonly limits: Readonly<Record<string, number>>;
  readonly checks: readonly Check[];
  /** The name of the device on which the fault was found. */
  readonly device: string;
  /** The backend's own compiler options. */
  readonly flags: readonly string[];
}

const WORDS_PER_LINE = 8;

/** The part of a reproducer that is the same for every finding. */
export function hostSource(name: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(`#root/reports/finding/hosts/${name}`), 'utf8');
}

/** The bytes as little-endian words, padded with zeros to at least one. */
export function wordsOf(bytes: Uint8Array): Uint32Array {
  const words = new Uint32Array(Math.max(1, Math.ceil(bytes.length / 4)));
  new Uint8Array(words.buffer).set(bytes);
  return words;
}

/** The inside of an array literal. The zeros at the end are left to the language. */
export function wordList(bytes: Uint8Array): string {
  const all = wordsOf(bytes);
  const used = all.subarray(0, Math.max(1, all.findLastIndex(Boolean) + 1));
  const words = Array.from(used, (word) => (word < 0x10000 ? String(word) : `0x${word.toString(16)}`));
  if (words.length <= WORDS_PER_LINE) return words.join(', ');
  const lines = Array.from({ length: Math.ceil(words.length / WORDS_PER_LINE) }, (_, i) =>
    words.slice(i * WORDS_PER_LINE, (i + 1) * WORDS_PER_LINE).join(', '),
  );
  return `\n  ${lines.join(',\n  ')}\n`;
}

/** An expression of `v`, in C and in JavaScript alike but for their words for `equals` and `infinity`. */
export function conditionOf({ ranges }: Check, equals: string, infinity: string): string {
  // An integer of 20 digits is too long for C, and MSVC may take -2147483648 for unsigned.
  const literal = (value: number): string =>
    -(2 ** 31) < value && value < 2 ** 53
      ? String(value)
      : value.toExponential().replace('Infinity', infinity);
  const test = ([low, high]: Check['ranges'][number]): string => {
    if (Number.isNaN(low)) return `!(v ${equals} v)`;
    return low === high ? `v ${equals} ${literal(low)}` : `${literal(low)} <= v && v <= ${literal(high)}`;
  };
  return ranges.map(test).join(' || ');
}
