/** The messages of the runner protocol, and their checking. See docs/protocol.md. */
import { z } from 'zod';
import { type Answer, type DeviceInfo, type Job, PROTOCOL_VERSION } from '../../harness/engine/protocol.ts';
import { LANGUAGES } from '../../harness/kernel/case.ts';
import { formatJsonPath } from '../../harness/results/json.ts';
import { WEBGPU_APIS } from '../runner.ts';
import { ProtocolError } from './wire.ts';

const count = z.int().nonnegative();
const triple = z.tuple([count, count, count]);
const names = z.array(z.string()).readonly().default([]);

const bytes = z.string().transform((text, context): Uint8Array => {
  const decoded = Buffer.from(text, 'base64');
  // Node's decoder skips what it does not understand.
  if (decoded.toString('base64') !== text) context.addIssue('not padded base64');
  // A copy, because a pooled Buffer may start at any offset.
  return new Uint8Array(decoded);
});

const modules = z.array(
  z.object({ language: z.enum(LANGUAGES), source: z.string(), options: z.array(z.string()).optional() }),
);
const pipeline = z.object({
  module: count,
  entryPoint: z.string(),
  constants: z.record(z.string(), z.number()).optional(),
});
const argument = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('buffer'),
    allocation: count,
    offset: count,
    size: count,
    usage: z.enum(['uniform', 'read', 'read_write']),
    group: count,
    binding: count,
  }),
  z.object({ kind: z.literal('value'), bytes }),
]);
const dispatch = pipeline.extend({ workgroupSize: triple, workgroups: triple, arguments: z.array(argument) });

const job: z.ZodType<Job> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('run'),
    modules,
    allocations: z.array(bytes),
    dispatches: z.array(dispatch),
    direct: z.boolean().optional(),
    reversed: z.boolean().optional(),
    positiveGarbage: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('compile'), modules, pipelines: z.array(pipeline) }),
  z.object({ kind: z.literal('probe'), name: z.string() }),
]);

const answer: z.ZodType<Answer> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('done'),
    allocations: z.array(bytes).optional(),
    observed: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
    log: z.string().optional(),
  }),
  z.object({ kind: z.enum(['rejected', 'unsupported', 'crash', 'error']), log: z.string() }),
]);

const summary = z.object({ device: z.string(), driver: z.string(), api: z.string(), software: z.boolean() });
const info: z.ZodType<DeviceInfo> = summary.extend({
  emulated: z.boolean().default(false),
  languages: z.array(z.enum(LANGUAGES)).min(1),
  directLanguage: z.enum(LANGUAGES).optional(),
  features: names,
  languageFeatures: names,
  limits: z.record(z.string(), z.number()).default({}),
  libraries: z
    .array(z.object({ name: z.string(), version: z.string().optional(), sha256: z.string().optional() }))
    .default([]),
  flags: names,
  probes: names,
});

const version = z.literal(
  PROTOCOL_VERSION,
  `this gpuconform speaks version ${PROTOCOL_VERSION} of the protocol`,
);
const selection = z.object({
  device: z.string().optional(),
  api: z.enum(WEBGPU_APIS).optional(),
  flags: z.array(z.string()).readonly().optional(),
});

export const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['list', 'open']), version, select: selection.default({}) }),
  z.object({ type: z.literal('job'), id: count, job }),
]);

export const replySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('devices'), version, devices: z.array(summary).readonly() }),
  z.object({ type: z.literal('ready'), version, info, relay: z.boolean().optional().catch(undefined) }),
  z.object({ type: z.literal('unavailable'), reason: z.string(), remedy: z.string() }),
  z.object({ type: z.literal('answer'), id: count, answer }),
]);

/** The part of a backend's spec that travels: it never names a file or a program. */
export type Selection = z.infer<typeof selection>;
export type Request = z.infer<typeof requestSchema>;
export type Reply = z.infer<typeof replySchema>;

export function decodeMessage<Message>(line: string, schema: z.ZodType<Message>): Message {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw new ProtocolError(`a line is not JSON: ${JSON.stringify(line.slice(0, 200))}`);
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new ProtocolError(`${formatJsonPath(path) || 'message'}: ${message}`);
}
