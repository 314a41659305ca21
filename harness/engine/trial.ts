import type { Case, Language, PreparedCase } from '../kernel/case.ts';
import { isBoundsOnly, isHeldWhole } from '../reference/held.ts';
import type { Prediction } from '../reference/predict.ts';
import { uncheckedOutputs } from '../reference/unheld.ts';
import type { CaseInfo } from '../results/schema.ts';
import { timed } from './effort.ts';
import { pictureOf } from './pictures.ts';
import { prepare } from './prepare.ts';
import { recallOrPredict } from './recall.ts';
import type { Suite } from './suite.ts';

/** A valid case and what the reference makes of it, worked out once for all backends. */
export interface Trial {
  readonly subject: PreparedCase;
  /** What WGSL allows, or with another language, what either of the two allows. */
  prediction(language?: Language): Prediction;
  readonly measure?: Suite['measure'];
  /** For the kernel's author: pictures of its images, and the statements that never ran. */
  readonly detailed?: boolean;
}

/** A few seconds' worth. Beyond it, a dispatch whose floats have a tolerance is bounded only in part. */
const BOUNDED_STEPS = 200_000_000;

/** Throws `InputError` for a case that is not valid, or that the reference cannot finish. */
export function createTrial(
  input: Case,
  options: { measure?: Suite['measure']; stepLimit?: number; detailed?: boolean } = {},
): Trial {
  const subject = timed('front-end', () => prepare(input));
  const { stepLimit, detailed } = options;
  const boundedSteps = (dispatch: PreparedCase['dispatches'][number]): number | undefined =>
    isHeldWhole(subject, dispatch) ? BOUNDED_STEPS : undefined;
  const predictions = new Map<Language, Prediction>();
  const prediction = (language: Language = 'wgsl'): Prediction => {
    if (!predictions.has(language)) {
      predictions.set(
        language,
        timed('reference', () =>
          recallOrPredict(subject, { language, stepLimit, boundedSteps, coverage: detailed }),
        ),
      );
    }
    return predictions.get(language)!;
  };
  // The reference goes first, so that no device is given a kernel that does not end.
  if (!subject.invalid) prediction();
  return { subject, prediction, measure: options.measure, detailed };
}

/** The ids of the cases in a trial: the parts of a batch, or the case itself. */
export function idsOf({ subject }: Trial): string[] {
  return subject.parts?.map(({ id }) => id) ?? [subject.id];
}

function detailsOf({
  subject,
  prediction,
}: Trial): Pick<CaseInfo, 'unexecuted' | 'boundsOnly' | 'unchecked' | 'images'> {
  const { coverage, nominal, allocations, defects } = prediction();
  const unexecuted = coverage.flatMap(({ executed, ...place }) => (executed ? [] : [place]));
  const boundsOnly = subject.buffers.flatMap((buffer, i) =>
    isBoundsOnly(subject, buffer, allocations[i]!) ? [buffer.name] : [],
  );
  const unchecked = subject.buffers.flatMap((_, i) =>
    defects.length === 0 ? uncheckedOutputs(subject, prediction(), i) : [],
  );
  const images = subject.buffers.flatMap((buffer, i) =>
    buffer.image ? [pictureOf(buffer, buffer.expect ?? nominal[i]!)] : [],
  );
  return {
    unexecuted: unexecuted.length > 0 ? unexecuted : undefined,
    boundsOnly: boundsOnly.length > 0 ? boundsOnly : undefined,
    unchecked: unchecked.length > 0 ? unchecked : undefined,
    images: images.length > 0 ? images : undefined,
  };
}

export function describeCases(trial: Trial): CaseInfo[] {
  const { subject, prediction, detailed } = trial;
  if (subject.parts) return subject.parts.map(({ id, tags }) => ({ id, tags: [...tags] }));
  const { causes, defects } =
    subject.invalid || subject.outOfBounds ? { causes: [], defects: [] } : prediction();
  return [
    {
      id: subject.id,
      tags: [...subject.tags],
      report: subject.report,
      causes: causes.length > 0 ? [...causes] : undefined,
      defects: defects.length > 0 ? [...defects] : undefined,
      ...(detailed && !subject.invalid ? detailsOf(trial) : {}),
    },
  ];
}
