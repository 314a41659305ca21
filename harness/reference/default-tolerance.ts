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

export interface DefaultTolerance {
  /** The strictest that holds for any value of the buffer. */
  readonly tolerance: { readonly abs: number; readonly rel: number };
  /** The error that one value is allowed, which the reference may also have `bounded`. */
  allowance(kind: Kind, wanted: number, bounded: boolean): number;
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

function withScales(rel: number, scales: Float64Array): DefaultTolerance {
  return {
    tolerance: { rel, abs: brief(rel * scales[0]!) },
    allowance(kind, wanted, bounded) {
      const size = Math.abs(wanted);
      const flushed = isSubnormal(formatOf(nameOfKind(kind))!, wanted) ? size : 0;
      // Large terms may cancel exactly in one order and not in another, which no perturbed run shows.
      const scale = scales.at(wanted === 0 && bounded ? -1 : powerOf(wanted))!;
      return Math.max(flushed, relativeFor(kind) * Math.max(size, scale));
    },
  };
}

/** `values` visits the finite floats that a buffer should hold. */
export function defaultTolerance(
  values: (visit: (kind: Kind, wanted: number) => void) => void,
): DefaultTolerance {
  const [sums, counts] = [new Float64Array(POWERS), new Uint32Array(POWERS)];
  let rel = RELATIVE.f16;
  values((kind, wanted) => {
    rel = Math.min(rel, relativeFor(kind));
    const power = powerOf(wanted);
    sums[power]! += Math.abs(wanted);
    counts[power]!++;
  });
  const scales = scalesOf(sums, counts);
  const mean = scales.at(-1)!;
  const unparted = scales[0]! < mean ? withScales(rel, new Float64Array(POWERS).fill(mean)) : undefined;
  return { ...withScales(rel, scales), unparted };
}
