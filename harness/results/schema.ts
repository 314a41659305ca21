/** The format of `results.json`. */
import { z } from 'zod';
import { LANGUAGES } from '../kernel/case.ts';
import { STATUSES } from './status.ts';

export { countResults, FAILURES, isFailure, STATUSES, type Status } from './status.ts';

const count = z.int().nonnegative();

/** One wrong value. Values are text, because JSON has no NaN and no negative zero. */
const differenceSchema = z.object({
  /** Such as `particles[12].vel.x`. */
  name: z.string(),
  type: z.string(),
  allowed: z.string(),
  actual: z.string(),
  /** The inputs behind it. */
  inputs: z.array(z.object({ name: z.string(), value: z.string() })),
  /** Such as "never written" or "padding changed". */
  remark: z.string().optional(),
});

/** Why some values could not be checked. */
const causeSchema = z.object({ cause: z.string(), line: count.optional(), count });

/** A data race or an out-of-bounds access: a fault of the kernel, not of a backend. */
const defectSchema = z.object({
  kind: z.enum(['race', 'out-of-bounds']),
  message: z.string(),
  file: z.string().optional(),
  line: count,
  column: count,
});

const accuracySchema = z.object({
  worstUlp: z.number(),
  worstInput: z.string(),
  /** `counts[i]` samples erred by at most `edges[i]` ULP; the last count holds the rest. */
  histogram: z.object({ edges: z.array(z.number()), counts: z.array(count) }),
  /** The worst error and WGSL's bound, in ULP, around each value of the first operand. */
  curve: z.array(z.object({ input: z.number(), ulp: z.number(), bound: z.number().optional() })),
  /** What the backend's own language promises, where that is tighter than WGSL. */
  native: z.object({ bound: z.string(), met: z.boolean() }).optional(),
});

/** How far one buffer is from `expect` or the nominal result. An error that is not finite is left out. */
const errorsSchema = z.object({
  buffer: z.string(),
  against: z.enum(['expect', 'nominal']),
  /** The buffer's own tolerance, or the default that was worked out for it. */
  tolerance: z.partialRecord(z.enum(['abs', 'rel', 'ulp', 'nmse', 'outliers']), z.number().optional()),
  byDefault: z.boolean(),
  met: z.boolean(),
  compared: count,
  outside: count,
  /** The share of the written values that pass only as too unstable to check, if any do. */
  unstableShare: z.number().optional(),
  maxAbs: z.number().optional(),
  maxRel: z.number().optional(),
  maxUlp: z.number().optional(),
  nmse: z.number().optional(),
  /** The name of the value that is furthest off. */
  worst: z.string().optional(),
});

/** A buffer that is marked as an image. `png` is a `data:` URL, scaled down from `width` by `height`. */
const pictureSchema = z.object({ buffer: z.string(), width: count, height: count, png: z.string() });

export const resultSchema = z.object({
  case: z.string(),
  backend: z.string(),
  status: z.enum(STATUSES),
  checked: count,
  undetermined: count,
  /** How many values were wrong; `differences` holds the first few. */
  wrong: count.optional(),
  differences: z.array(differenceSchema).optional(),
  /** The backend's log, or the reason for the status. */
  message: z.string().optional(),
  /** Identifies what is wrong, so that a case that fails in a new way can be told. */
  digest: z.string().optional(),
  /** Identifies the values written, so that backends that pass can still be seen to differ. */
  output: z.string().optional(),
  /** For a failure that shows only in a shared kernel: the cases of that kernel. */
  batch: z.array(z.string()).optional(),
  /** The backend ran a hand-written version of the kernel. */
  native: z.boolean().optional(),
  /** An `error` because the backend had been given up. */
  abandoned: z.boolean().optional(),
  /** A failure that the baseline lists. */
  known: z.boolean().optional(),
  /** The baseline's entry that it meets, if that has no digest: `garbage`, `flaky` or a status alone. */
  expected: z.string().optional(),
  /** In a hunt: the seed of this result, or for `SUITE/**` how many results it sums up. */
  seed: z.int().optional(),
  count: count.optional(),
  notes: z.array(z.string()).optional(),
  accuracy: accuracySchema.optional(),
  errors: z.array(errorsSchema).optional(),
  /** The buffers in which 99% or more of what this backend wrote is too unstable to count as checked. */
  unchecked: z.array(z.string()).optional(),
  /** What the backend wrote, and its `difference` from the case's image, in which white is an error of `scale`. */
  images: z.array(pictureSchema.extend({ difference: z.string(), scale: z.number() })).optional(),
  /** How many of its input sets did not run, since another backend's result ended the case. */
  unrunSets: z.number().optional(),
  /** It checked less than `--min-checked` asks, which fails the run. */
  tooLittle: z.boolean().optional(),
  /** The id of the finding that it belongs to. */
  finding: z.string().optional(),
});

/** What holds for a case on every backend. */
export const caseInfoSchema = z.object({
  id: z.string(),
  tags: z.array(z.string()),
  /** The case file, for a case that came from one. */
  file: z.string().optional(),
  report: z.string().optional(),
  causes: z.array(causeSchema).optional(),
  defects: z.array(defectSchema).optional(),
  /** For a bare kernel: the defects that it has on other generated inputs than those that ran. */
  avoided: z.array(defectSchema.extend({ inputs: z.string() })).optional(),
  /** The statements that no input reached. */
  unexecuted: z.array(z.object({ file: z.string().optional(), line: count, column: count })).optional(),
  /** The buffers of floats that have no `expect` and no tolerance, not even the default. */
  boundsOnly: z.array(z.string()).optional(),
  /** The buffers that are written, and in which no written value is checked. */
  unchecked: z.array(z.string()).optional(),
  /** What each image should hold afterwards; for an input, what it holds. */
  images: z.array(pictureSchema).optional(),
});

export const backendSchema = z.object({
  id: z.string(),
  device: z.string(),
  driver: z.string(),
  emulated: z.boolean(),
  api: z.string(),
  software: z.boolean(),
  languages: z.array(z.enum(LANGUAGES)).readonly(),
  features: z.array(z.string()).readonly(),
  languageFeatures: z.array(z.string()).readonly(),
  limits: z.record(z.string(), z.number()),
  libraries: z
    .array(z.object({ name: z.string(), version: z.string().optional(), sha256: z.string().optional() }))
    .readonly(),
  flags: z.array(z.string()).readonly(),
});

/** Names a fault by its `symptom`, such as a compiler's message, or else by the traits of its reduced kernel. */
export const signatureSchema = z.object({ symptom: z.string().optional(), trigger: z.array(z.string()) });

export const findingSchema = z.object({
  id: z.string(),
  backend: z.string(),
  status: z.enum(STATUSES),
  /** The case file, relative to `results.json`. */
  file: z.string(),
  title: z.string(),
  signature: signatureSchema,
  /** The case that it was reduced from. */
  case: z.string(),
  /** Runs on the backend that the reduction took, and whether it came to an end within its budget. */
  attempts: count,
  minimal: z.boolean(),
  /** The reduced kernels, and what the backend was given for them. */
  kernels: z.array(z.string()),
  sources: z.array(z.object({ language: z.enum(LANGUAGES), text: z.string() })),
  /** Of the reduced case on every backend, that of the finding first. */
  results: z.array(resultSchema),
});

/** A result, case or backend that is not as the baseline records it. */
const surpriseSchema = z.object({
  kind: z.enum(['new', 'changed', 'fixed', 'lost', 'missing']),
  backend: z.string(),
  case: z.string().optional(),
  detail: z.string(),
});

/** How often something was done, and how long it took over all jobs. The last two are waits for a backend. */
const effortSchema = z.object({
  activity: z.enum(['generation', 'front-end', 'reference', 'lowering', 'judging', 'start', 'kernel']),
  suite: z.string().optional(),
  backend: z.string().optional(),
  count,
  seconds: z.number(),
});

export const runSchema = z.object({
  version: z.literal(1),
  /** The release of gpuconform. */
  tool: z.string(),
  /** Changes whenever an id and a seed give another case than before. */
  generator: z.string(),
  command: z.enum(['run', 'check', 'hunt', 'reduce']),
  /** The arguments that repeat the run, after `gpuconform`. */
  argv: z.array(z.string()),
  seed: z.int(),
  profile: z.string().optional(),
  /** The options that a replay of one case needs, such as the seed and the config. */
  replay: z.array(z.string()),
  started: z.string(),
  seconds: z.number(),
  /** The run was interrupted. */
  partial: z.boolean().optional(),
  /** The files that `check` was given and could not use, or a baseline that could not be updated. */
  unusable: z.array(z.object({ file: z.string().optional(), message: z.string() })).optional(),
  /** Part `index` of `count`. `plan` and `baseline` are digests, by which `merge` tells a stranger. */
  shard: z
    .object({
      index: count.min(1),
      count: count.max(99_999),
      patterns: z.array(z.string()),
      allBackends: z.boolean(),
      plan: z.string(),
      baseline: z.string().optional(),
    })
    .refine((shard) => shard.index <= shard.count, 'the index is past the count')
    .optional(),
  effort: z.array(effortSchema).optional(),
  backends: z.array(backendSchema),
  cases: z.array(caseInfoSchema),
  results: z.array(resultSchema),
  findings: z.array(findingSchema),
  gate: z.object({ baseline: z.string(), surprises: z.array(surpriseSchema) }).optional(),
});

export type Difference = z.infer<typeof differenceSchema>;
export type Cause = z.infer<typeof causeSchema>;
export type Defect = z.infer<typeof defectSchema>;
export type BufferErrors = z.infer<typeof errorsSchema>;
export type Picture = z.infer<typeof pictureSchema>;
export type Accuracy = z.infer<typeof accuracySchema>;
export type Result = z.infer<typeof resultSchema>;
export type CaseInfo = z.infer<typeof caseInfoSchema>;
export type BackendInfo = z.infer<typeof backendSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Signature = z.infer<typeof signatureSchema>;
export type Surprise = z.infer<typeof surpriseSchema>;
export type Effort = z.infer<typeof effortSchema>;
export type Run = z.infer<typeof runSchema>;
