/** The format of a case file. */
import { z } from 'zod';
import { IMAGE_FORMATS, type Image, MAX_CASE_BYTES } from '../kernel/case.ts';
import { I32_MAX, I32_MIN, U32_MAX } from '../kernel/values.ts';

export const MAX_VARIANTS = 1000;

const size = z
  .int()
  .min(0)
  .max(MAX_CASE_BYTES, `past the limit of ${MAX_CASE_BYTES} bytes for a case's buffers`);
const integers = (min: number, max: number) => z.array(z.int().min(min).max(max)).optional();
const floats = (digits: number) => {
  const bits = z
    .string()
    .regex(
      new RegExp(`^0[xX][\\da-fA-F]{1,${digits}}$`),
      `expected a number, or "0x" and up to ${digits} hex digits`,
    );
  return z.array(z.union([z.number(), bits])).optional();
};
const range = z
  .tuple([z.number(), z.number()])
  .refine(([min, max]) => min <= max, 'expected [least, greatest]');

const randomSchema = z.strictObject({
  /** The length of a runtime-sized array; by default, the number of invocations. */
  count: size.min(1).optional(),
  seed: z.int().optional(),
  /** For every scalar; with no range, values are edge-heavy. */
  range: range.optional(),
  /** Ranges by member path, such as `vel` or `vel.x`. */
  fields: z.record(z.string(), range).optional(),
});

const contentKinds = {
  u32: integers(0, U32_MAX),
  i32: integers(I32_MIN, I32_MAX),
  f32: floats(8),
  f16: floats(4),
  u16: integers(0, 0xffff),
  u8: integers(0, 0xff),
  value: z.unknown().optional(),
  random: z.union([z.literal(true), size.min(1), randomSchema]).optional(),
  bytes: size.optional(),
  file: z.string().optional(),
};

export const CONTENT_KINDS = Object.keys(contentKinds) as (keyof typeof contentKinds)[];

const hasOneKind = (contents: object): boolean =>
  CONTENT_KINDS.filter((kind) => kind in contents).length === 1;
const ONE_KIND = `expected exactly one of ${CONTENT_KINDS.join(', ')}`;

export const contentsSchema = z.strictObject(contentKinds).refine(hasOneKind, ONE_KIND);
const imageSchema = z.strictObject({
  width: size.min(1),
  height: size.min(1),
  format: z.enum(Object.keys(IMAGE_FORMATS) as Image['format'][]),
});
const bufferSchema = z
  .strictObject({
    ...contentKinds,
    offset: size.optional(),
    size: size.optional(),
    /** What the buffer is an array of, where neither a WGSL kernel nor its contents say so. */
    element: z.enum(['u32', 'i32', 'f32', 'f16']).optional(),
    image: imageSchema.optional(),
  })
  .refine(hasOneKind, ONE_KIND);

const extent = z.array(z.int().min(1).max(U32_MAX)).min(1).max(3);

const nativeSchema = z.union([
  z.string(),
  z.strictObject({
    file: z.string(),
    entryPoint: z.string().optional(),
    /** A buffer's name, `{ "byValue": name }` for its bytes, or contents passed by value. */
    arguments: z
      .array(z.union([z.string(), z.strictObject({ byValue: z.string() }), contentsSchema]))
      .optional(),
    options: z.array(z.string()).optional(),
    defines: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number()])).optional(),
    workgroupSize: extent.optional(),
    workgroups: extent.optional(),
    writesPadding: z.boolean().optional(),
  }),
]);

const slotSchema = z.strictObject({
  group: z.int().min(0).max(255),
  binding: z.int().min(0).max(U32_MAX),
  usage: z.enum(['uniform', 'read', 'read_write']),
});

const dispatchSchema = z.strictObject({
  kernel: z.string().optional(),
  entryPoint: z.string().optional(),
  constants: z.record(z.string(), z.union([z.number(), z.boolean()])).optional(),
  workgroups: extent.optional(),
  workgroupSize: extent.optional(),
  /** The buffer for a variable of the kernel, where it is not the one of the same name. */
  bind: z.record(z.string(), z.string()).optional(),
  native: z.partialRecord(z.enum(['opencl', 'cuda', 'msl', 'spirv']), nativeSchema).optional(),
  /** The kernel goes to WebGPU unread, with the buffers that `bindings` lists. */
  opaque: z.boolean().optional(),
  bindings: z.record(z.string(), slotSchema).optional(),
});

const bound = z.number().min(0).optional();
const toleranceSchema = z.strictObject({ abs: bound, rel: bound, ulp: bound, nmse: bound, outliers: bound });

const observation = z.union([
  z.string(),
  z.number(),
  z.boolean(),
  z.strictObject({ min: z.number().optional(), max: z.number().optional() }),
]);
const probeSchema = z.strictObject({
  name: z.string(),
  expect: z
    .record(z.string(), observation)
    .refine((facts) => Object.keys(facts).length > 0, 'must not be empty'),
});

const variable = z.string().regex(/^(?!prepared$)[A-Za-z_]\w*$/, 'expected a name other than "prepared"');
const variantValue = z.union([z.string(), z.number(), z.boolean()]);
/** Values of the variable of its own name, or named rows that set several variables together. */
const axisSchema = z.union([
  z.array(variantValue).min(1),
  z
    .record(z.string(), z.record(variable, variantValue))
    .refine((rows) => Object.keys(rows).length > 0, 'expected a row'),
]);
export const variantsSchema = z.record(variable, axisSchema);

/** A program and its arguments, which no shell sees. A variant may fill in a number. */
const command = z
  .array(variantValue.transform(String), 'expected a list of a program and its arguments')
  .min(1);

/** The keys of a dispatch at the top level are the defaults of `dispatches`. */
export const caseFileSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, 'this release reads case files of "version": 1'),
  report: z.string().optional(),
  ...dispatchSchema.shape,
  dispatches: z.array(dispatchSchema).min(1).optional(),
  buffers: z.record(z.string(), bufferSchema).optional(),
  expect: z.record(z.string(), contentsSchema).optional(),
  tolerance: z.record(z.string(), toleranceSchema).optional(),
  /** By default true, unless some floats are random with no range. */
  defaultTolerance: z.boolean().optional(),
  inputSets: z.int().min(1).max(100_000).optional(),
  variants: variantsSchema.optional(),
  prepare: command.optional(),
  twin: command.optional(),
  invalid: z.boolean().optional(),
  control: z.string().optional(),
  rows: z.array(z.string()).optional(),
  outOfBounds: z.boolean().optional(),
  probe: probeSchema.optional(),
});

export type CaseFile = z.infer<typeof caseFileSchema>;
export type Axis = z.infer<typeof axisSchema>;
export type DispatchEntry = z.infer<typeof dispatchSchema>;
export type NativeEntry = z.infer<typeof nativeSchema>;
export type BufferEntry = z.infer<typeof bufferSchema>;
export type Contents = z.infer<typeof contentsSchema>;
export type RandomContents = z.infer<typeof randomSchema>;
