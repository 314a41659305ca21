/** What a float with no tolerance of its own is allowed, before the effect of rounding is looked into. */
import { formatOf, isSubnormal } from '../kernel/formats.ts';
import { F16, type Kind, nameOfKind } from './machine/scalars.ts';

const RELATIVE = { f32: 2e-5, f16: 4e-3 };
/** So many powers of two with no value in them part the values below from the far larger ones above. */
const GAP = 6;
/** Fewer values below a gap may be there by chance. */
const LEAST_BELOW = 4;
/** The power of two from which a value may be a mask: -1e4 is the least in common use. */
const LEAST_MASK = 13;
const POWERS = 128;
/** A field has a mean of its own where its buffer's is so many times larger. */
const FIELD_GAP = 16;

export interface DefaultTolerance {
  /** The strictest that holds for any value of the buffer. */
  readonly tolerance: { readonly abs: number; readonly rel: number };
  /** The error that one value is allowed, which the reference may also have `bounded`. */
  allowance(kind: Kind, wanted: number, bounded: boolean, field?: number): number;
  /** With one mean for all values, if this one has several. */
  readonly unparted?: DefaultTolerance;
}

export const relativeFor = (kind: Kind): number => (kind === F16 ? RELATIVE.f16 : RELATIVE.f32);

export function brief(value: number): number {
  return Number(value.toPrecision(3));
}

const powerOf = (value: number): number => Math.max(0, Math.floor(Math.log2(Math.abs(value))));

/**
 * For each power of two, the size of the terms that may have cancelled to give such a value: the mean magnitude in the
 * buffer. Values beyond a gap are left out, or a mask of -1e9 would excuse any error in the scores beside it.
 */
function scalesOf(sums: Float64Array, counts: Uint32Array): Float64Array {
  const mean = sums.reduce((a, b) => a + b) / counts.reduce((a, b) => a + b);
  const scales = new Float64Array(POWERS).fill(mean);
  for (let power = 0, first = 0, sum = 0, count = 0; power < POWERS; power++) {
    sum += sums[power]!;
    count += counts[power]!;
    if (
      !counts[power] ||
      count < LEAST_BELOW ||
      counts.subarray(power + 1, Math.max(LEAST_MASK, power + 1 + GAP)).some(Boolean)
    )
      continue;
    scales.fill(Math.max(sum / count, Math.min(1, mean)), first, power + 1);
    first = power + 1;
  }
  return scales;
}

interface Total {
  sum: number;
  count: number;
}

/** The scales of those fields that are far smaller than the rest, as a variance beside a mean or alpha beside light. */
function ceilingsOf(fields: ReadonlyMap<number, Total>, mean: number): Map<number, number> {
  const scales = [...fields].map(([field, { sum, count }]) => [field, Math.max(1, sum / count)] as const);
  return new Map(scales.filter(([, scale]) => FIELD_GAP * scale <= mean));
}

function withScales(rel: number, scales: Float64Array, ceilings?: Map<number, number>): DefaultTolerance {
  return {
    tolerance: { rel, abs: brief(rel * Math.min(scales[0]!, ...(ceilings?.values() ?? []))) },
    allowance(kind, wanted, bounded, field = 0) {
      const size = Math.abs(wanted);
      const flushed = isSubnormal(formatOf(nameOfKind(kind))!, wanted) ? size : 0;
      // Large terms may cancel exactly in one order and not in another, which no perturbed run shows.
      const scale =
        wanted === 0 && bounded
          ? scales.at(-1)!
          : Math.min(scales[powerOf(wanted)]!, ceilings?.get(field) ?? Infinity);
      return Math.max(flushed, relativeFor(kind) * Math.max(size, scale));
    },
  };
}

/** `values` visits the finite floats that a buffer should hold, each with its place in its element. */
export function defaultTolerance(
  values: (visit: (kind: Kind, wanted: number, field?: number) => void) => void,
): DefaultTolerance {
  const [sums, counts] = [new Float64Array(POWERS), new Uint32Array(POWERS)];
  let rel = RELATIVE.f16;
  const fields = new Map<number, Total>();
  values((kind, wanted, field = 0) => {
    rel = Math.min(rel, relativeFor(kind));
    const power = powerOf(wanted);
    sums[power]! += Math.abs(wanted);
    counts[power]!++;
    if (!fields.has(field)) fields.set(field, { sum: 0, count: 0 });
    const total = fields.get(field)!;
    total.sum += Math.abs(wanted);
    total.count++;
  });
  const scales = scalesOf(sums, counts);
  const mean = scales.at(-1)!;
  const ceilings = ceilingsOf(fields, mean);
  const unparted =
    scales[0]! < mean || ceilings.size > 0 ? withScales(rel, new Float64Array(POWERS).fill(mean)) : undefined;
  return { ...withScales(rel, scales, ceilings), unparted };
}
