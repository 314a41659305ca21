/**
 * What passes through the queue. An order names cases by id and seed, and the agent generates them itself,
 * so it never holds a kernel, a path or a command. Each end validates what the other sends.
 */
import { z } from 'zod';
import { fingerprintOf } from '../../harness/kernel/hash.ts';
import { deviceKey } from '../../harness/results/device.ts';
import {
  type BackendInfo,
  backendSchema,
  caseInfoSchema,
  findingSchema,
  resultSchema,
} from '../../harness/results/schema.ts';
import { GENERATOR_VERSION } from '../../suites/version.ts';
import { PLAIN_NAME } from '../out-folder.ts';
import { VERSION } from '../version.ts';

/** Where the agents that have a backend say what device it is. Another release has other queues. */
export function receptionOf(backend: string): string {
  return `reception-${fingerprintOf([VERSION, GENERATOR_VERSION, backend])}`;
}

/** Only agents with the same device, driver and libraries share a queue of work. */
export function queueOf(backend: BackendInfo): string {
  return `work-${fingerprintOf([VERSION, GENERATOR_VERSION, deviceKey(backend)])}`;
}

/** How the failure begins of an order that another agent may yet carry out. */
export const WITHDRAWN = 'an agent has withdrawn';

const count = z.int().nonnegative();
const names = z.array(z.string());
const plainName = z.string().regex(PLAIN_NAME);
const planned = z.strictObject({ suite: z.string(), seed: count, ids: names.min(1), wanted: names });
const failures = z.array(z.strictObject({ result: resultSchema })).min(1);
const known = z.array(findingSchema.pick({ id: true, status: true, signature: true }));

export const orderSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('batch'), planned, skip: names }),
  z.strictObject({ kind: z.literal('hunt'), planned, skip: names.optional(), avoid: z.array(names) }),
  z.strictObject({ kind: z.literal('confirm'), failures, seed: count }),
  // `others` are the queues of the run's other backends.
  z.strictObject({ kind: z.literal('triage'), failures, seed: count, known, budget: count, others: names }),
]);

export type Order = z.infer<typeof orderSchema>;

/** A reception's reply. */
export const descriptionSchema = backendSchema.extend({ programs: names.default([]) });
export type Description = z.infer<typeof descriptionSchema>;

export const evaluationSchema = z.object({ cases: z.array(caseInfoSchema), results: z.array(resultSchema) });
export const confirmationSchema = z.array(resultSchema);
export const inquirySchema = z.object({
  findings: z.array(
    z.object({
      finding: findingSchema.extend({ id: plainName }),
      files: z.array(z.tuple([plainName, z.base64()])),
    }),
  ),
  explanations: names,
  attempts: count,
  mishaps: names.optional(),
});
