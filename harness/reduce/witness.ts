/**
 * A refusal, a crash or a stray store may need no value that can be checked, and then reduction leaves none. So that
 * its case passes once the backend is mended, the kernel gets a store that shows that it ran.
 */
import { createTrial, type Trial } from '../engine/trial.ts';
import type { Case } from '../kernel/case.ts';
import type { Kernel } from '../kernel/ir.ts';
import { compile } from '../wgsl/compile.ts';
import { type Token, tokenize } from '../wgsl/syntax/lexer.ts';
import type { Oracle } from './oracle.ts';
import { failsAlike, type Reduction, soundTrial } from './reduce.ts';
import { canShrink } from './shrink.ts';

interface Witness {
  readonly type: string;
  store(name: string): string;
}

/** The first is a race if there are several invocations. */
const WITNESSES: readonly Witness[] = [
  { type: 'u32', store: (name) => `${name} = 1u;` },
  { type: 'atomic<u32>', store: (name) => `atomicOr(&${name}, 1u);` },
];

function checksSomething({ prediction }: Trial): boolean {
  return prediction().allocations.some((allocation) =>
    allocation.written.some((kind, slot) => kind !== 0 && !allocation.originAt(slot)),
  );
}

/** The index in the text at which a function's body begins, inside its brace. */
function bodyOf(name: string, tokens: readonly Token[]): number {
  const header = tokens.findIndex((token, i) => token.text === name && tokens[i - 1]?.kind === 'fn');
  return tokens.slice(header).find(({ kind }) => kind === '{')!.offset + 1;
}

/** The text is edited, and not printed again, because the failure may rest on its spelling. */
function witnessed(subject: Case, { entryPoint }: Kernel, { type, store }: Witness): Case {
  const last = subject.dispatches.at(-1)!;
  const { text } = last.kernel!;
  const tokens = tokenize(text);
  const taken = new Set([...tokens.map((token) => token.text), ...subject.buffers.map(({ name }) => name)]);
  let name = 'ran';
  while (taken.has(name)) name += '_';
  let binding = 0;
  const { declarations } = compile(text);
  while (declarations.some((each) => each.kind === 'declare' && each.group === 0 && each.binding === binding))
    binding++;
  const declaration = `@group(0) @binding(${binding}) var<storage, read_write> ${name}: ${type};`;
  const body = bodyOf(entryPoint.name, tokens);
  const opening = `\n  ${store(name)}${text[body] === '}' ? '\n' : ''}`;
  const edited = `${text.slice(0, body)}${opening}${text.slice(body).trimEnd()}\n\n${declaration}\n`;
  return {
    ...subject,
    dispatches: subject.dispatches.with(-1, { ...last, kernel: { language: 'wgsl', text: edited } }),
    buffers: [...subject.buffers, { name, bytes: new Uint8Array(4) }],
  };
}

/** The reduced case with such a store, if it needs one and still fails so. */
export async function withWitness(reduction: Reduction, oracle: Oracle): Promise<Reduction> {
  if (reduction.attempts === 0 || reduction.verdict.status === 'drift' || !canShrink(reduction.subject))
    return reduction;
  const original = createTrial(reduction.subject);
  if (checksSomething(original)) return reduction;
  for (const witness of WITNESSES) {
    const subject = witnessed(reduction.subject, original.subject.dispatches.at(-1)!.compiled!, witness);
    const trial = soundTrial(subject, original);
    if (!trial || !checksSomething(trial)) continue;
    const verdict = await oracle(trial);
    if (failsAlike(reduction.verdict, verdict)) return { ...reduction, subject, verdict };
  }
  return reduction;
}
