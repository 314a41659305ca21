/** The format of a baseline, and what it expects of each result. */
import { z } from 'zod';
import { compareIds } from './id-set.ts';
import { type BackendInfo, FAILURES, isFailure, type Result, signatureSchema } from './schema.ts';
import { expectationFor } from './status.ts';

const expectationSchema = z
  .string()
  .regex(
    new RegExp(`^(skip|garbage|(${FAILURES.join('|')})( [\\da-f]{8})?)$`),
    'expected "skip", "garbage", or a failure status and its digest',
  );

const remarks = { note: z.string().optional(), bug: z.string().optional() };

/** One fault of one backend, and the cases that show it. */
const blockSchema = z.strictObject({
  backend: z.string(),
  /** Parts of the names of the device and the driver that the block is limited to. */
  device: z.string().optional(),
  driver: z.string().optional(),
  finding: z.string().optional(),
  title: z.string().optional(),
  ...remarks,
  /** Its last case has passed, so a hunt takes the fault for new. */
  fixed: z.boolean().optional(),
  signature: signatureSchema.optional(),
  /**
   * `STATUS DIGEST`; `STATUS` alone for any digest; `garbage` for any values, right or wrong; `flaky` for any outcome;
   * `skip` for a case not to be run.
   */
  cases: z.record(
    z.string(),
    z.union([expectationSchema, z.strictObject({ expect: expectationSchema, ...remarks })]),
  ),
});

export const baselineSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, 'this release reads baselines of "version": 1'),
  generator: z.string(),
  seed: z.int(),
  known: z.array(blockSchema),
  /** By backend, as id lists. */
  passed: z.record(z.string(), z.array(z.string())),
});

export type Baseline = z.infer<typeof baselineSchema>;
export type BaselineBlock = z.infer<typeof blockSchema>;
export type BaselineEntry = BaselineBlock['cases'][string];

export function appliesTo(
  block: BaselineBlock,
  backend: Pick<BackendInfo, 'id' | 'device' | 'driver'>,
): boolean {
  const has = (name: string, part = ''): boolean => name.toLowerCase().includes(part.toLowerCase());
  return (
    block.backend === backend.id && has(backend.device, block.device) && has(backend.driver, block.driver)
  );
}

export function expectationOf(entry: BaselineEntry): string {
  return typeof entry === 'string' ? entry : entry.expect;
}

export function meets(result: Result, expectation: string | undefined): boolean {
  if (expectation === 'garbage') return result.status === 'pass' || result.status === 'mismatch';
  // A case to skip has a result if shards ran without the baseline, or if it was marked during the run.
  if (expectation === 'flaky' || expectation === 'skip') return result.status !== 'error';
  return (
    isFailure(result.status) && (expectation === result.status || expectation === expectationFor(result))
  );
}

export interface Listing {
  readonly block: BaselineBlock;
  readonly expectation: string;
}

/** Unlike other entries, these hold whatever the case gives, so only a person takes them out. */
export function isMark(entry: BaselineEntry): boolean {
  return ['skip', 'flaky'].includes(expectationOf(entry));
}

function limitsOf({ device, driver }: BaselineBlock): number {
  return Number(!!device) + Number(!!driver);
}

const lengthOf = ({ device = '', driver = '' }: BaselineBlock): number => device.length + driver.length;

/** Positive if the first block has more limits, or as many and longer ones, as "NVIDIA H200" is beside "NVIDIA". */
export function compareLimits(one: BaselineBlock, other: BaselineBlock): number {
  return limitsOf(one) - limitsOf(other) || lengthOf(one) - lengthOf(other);
}

/**
 * The entries that hold for a backend, by case. A block limited to its device or driver wins over one that is not.
 * Between equals, `skip` wins, then `flaky`, the longer limit and the wider entry, wherever they stand.
 */
export function listingsFor(baseline: Baseline, backend: BackendInfo): Map<string, Listing> {
  const rank = ({ block, expectation }: Listing): number =>
    3 * limitsOf(block) + ['flaky', 'skip'].indexOf(expectation);
  const listings = baseline.known
    .filter((block) => appliesTo(block, backend))
    .flatMap((block) =>
      Object.entries(block.cases).map(
        ([id, entry]) => [id, { block, expectation: expectationOf(entry) }] as const,
      ),
    );
  const width = ({ expectation }: Listing): number =>
    Number(!expectation.includes(' ')) + Number(expectation === 'garbage');
  return new Map(
    listings.sort(
      ([, a], [, b]) => rank(a) - rank(b) || compareLimits(a.block, b.block) || width(a) - width(b),
    ),
  );
}

export function isEmpty({ cases }: BaselineBlock): boolean {
  return Object.keys(cases).length === 0;
}

/** The part of a baseline with the faults that a backend is still known to have. */
export function openFaultsOf(baseline: Baseline, backend: BackendInfo): Baseline {
  const isOpen = (block: BaselineBlock): boolean => !block.fixed || !isEmpty(block);
  return { ...baseline, known: baseline.known.filter((block) => appliesTo(block, backend) && isOpen(block)) };
}

function sorted<T>(record: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => compareIds(a, b)));
}

/** Sorted, with one entry a line, so that a change reads well in a diff. */
export function formatBaseline(baseline: Baseline): string {
  const key = (block: BaselineBlock): string =>
    [block.backend, block.finding, block.device, block.driver].join(' ');
  const known = baseline.known
    .map((block) => blockSchema.parse({ ...block, cases: sorted(block.cases) }))
    .sort((a, b) => compareIds(key(a), key(b)));
  return `${JSON.stringify({ ...baseline, known, passed: sorted(baseline.passed) }, undefined, 2)}\n`;
}
