/** From the buffers that a backend gave back to a verdict on each case. */
import type { Language } from '../kernel/case.ts';
import { type Comparison, compare } from '../reference/compare.ts';
import { measureDrift } from '../reference/tolerance.ts';
import { unheldNotes } from '../reference/unheld.ts';
import { withNote } from '../results/status.ts';
import { withDrift } from './drift.ts';
import { withPaddingRestored } from './exemptions.ts';
import { overrunsIn, withOverruns, withoutMargins } from './margins.ts';
import { comparedPicture } from './pictures.ts';
import type { DeviceInfo } from './protocol.ts';
import type { Trial } from './trial.ts';
import type { Verdict } from './verdict.ts';

function verdictOf({ checked, undetermined, wrong, differences, digest, output }: Comparison): Verdict {
  if (wrong > 0)
    return {
      status: 'mismatch',
      checked,
      undetermined,
      wrong,
      differences: [...differences],
      digest,
      output,
    };
  return { status: checked > 0 ? 'pass' : 'undetermined', checked, undetermined, output };
}

function picturesOf(
  { subject, prediction, detailed }: Trial,
  actual: readonly Uint8Array[],
): Verdict['images'] {
  if (!detailed) return undefined;
  const { nominal, allocations } = prediction();
  const pictures = subject.buffers.flatMap((buffer, i) =>
    buffer.image && allocations[i]!.written.some(Boolean)
      ? [comparedPicture(buffer, buffer.expect ?? nominal[i]!, actual[i]!)]
      : [],
  );
  return pictures.length > 0 ? pictures : undefined;
}

/** What a backend gave back, less its margins and the changes to padding that it is allowed. */
export function judgedAllocations(
  { subject, prediction }: Trial,
  info: DeviceInfo,
  returned: readonly Uint8Array[],
): Uint8Array[] {
  return withPaddingRestored(subject, prediction(), info, withoutMargins(subject, info, returned));
}

/** A backend of another language fails only outside both WGSL's accuracy and that language's own. */
export function judgeValues(
  trial: Trial,
  returned: readonly Uint8Array[],
  language: Language,
  info: DeviceInfo,
): Map<string, Verdict> {
  const { subject, prediction, measure } = trial;
  const allocations = judgedAllocations(trial, info, returned);
  const overruns = overrunsIn(subject, info, returned);
  const accuracy = measure?.(subject, allocations, language);
  const drifts = measureDrift(subject, prediction(), allocations);
  const unheld = unheldNotes(subject, prediction(), allocations);
  let lenient: ReadonlyMap<string, Comparison> | undefined;
  const verdicts = new Map<string, Verdict>();
  for (const [id, strict] of compare(subject, prediction(), allocations)) {
    let verdict = verdictOf(strict);
    if (strict.wrong > 0 && language !== 'wgsl' && language !== 'spirv') {
      lenient ??= compare(subject, prediction(language), allocations);
      verdict = verdictOf(lenient.get(id) ?? strict);
      const between = strict.wrong - (verdict.wrong ?? 0);
      if (between > 0) {
        verdict = withNote(
          verdict,
          `portability: ${between} values are outside WGSL's bound but within ${language}'s`,
        );
      }
    }
    verdicts.set(id, {
      ...unheld.reduce(withNote, withDrift(verdict, drifts)),
      accuracy: accuracy?.get(id),
      images: picturesOf(trial, allocations),
    });
  }
  if (overruns.length === 0) return verdicts;
  // In a batch they belong to no part, so they go under its own id.
  const own = verdicts.get(subject.id) ?? { status: 'pass', checked: 0, undetermined: 0 };
  return verdicts.set(subject.id, withOverruns(own, overruns));
}
