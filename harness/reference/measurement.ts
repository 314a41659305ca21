/** Holds a buffer's values to a tolerance. The default one gives way to what rounding can explain. */
import type { Tolerance } from '../kernel/case.ts';
import { brief, type DefaultTolerance, defaultTolerance, relativeFor } from './default-tolerance.ts';
import { Errors } from './errors.ts';
import type { Values } from './held-values.ts';
import type { Kind } from './machine/scalars.ts';
import type { Spread } from './sensitivity.ts';

/** The default also allows a value this many times the furthest that perturbed runs moved it. */
const SPREAD_MARGIN = 4;
/** An allowance beyond this share of a value's size checks nothing. */
const UNSTABLE = 0.05;
/** Rounding tips a few values over a threshold that no perturbed run crossed. At most this share may be so. */
const MOST_OUTLIERS = 0.01;

export interface Measurement {
  /** How many more values are checked than `compare` counts: fewer, if some pass only by a wide excuse. */
  readonly gained: number;
  /** Values that miss the default tolerance, but by no more than rounding can explain. */
  readonly excused: number;
  /** Those of them that rounding moves too far for that to count as a check. */
  readonly unstable: number;
  readonly tolerance: Tolerance;
  readonly errors: Errors;
}

export interface Slots {
  /** Written, with no bound from the reference. */
  isUnbounded(slot: number): boolean;
  /** Not yet counted as checked. */
  isNew(slot: number): boolean;
  /** The same for one member or component in every element of an array. */
  fieldOf(slot: number): number;
  /** What a buffer that no kernel reads began with, and so no term of any result. */
  isLeftover(slot: number, kind: Kind, wanted: number): boolean;
}

/** An absolute error that one value is allowed besides its tolerance. */
type Slack = (slot: number, kind: Kind, wanted: number) => number;

export function measure(
  values: Values,
  tolerance: Tolerance,
  { isNew }: Slots,
  slackOf?: Slack,
): Measurement {
  const errors = new Errors(tolerance);
  let gained = 0;
  values((slot, kind, wanted, got) => {
    const { compared } = errors;
    errors.add(slot, kind, wanted, got, slackOf && got !== wanted ? slackOf(slot, kind, wanted) : 0);
    if (isNew(slot)) gained += errors.compared - compared;
  });
  return { tolerance, errors, gained, excused: 0, unstable: 0 };
}

function slackBy({ allowance }: DefaultTolerance, { isUnbounded, fieldOf }: Slots): Slack {
  return (slot, kind, wanted) => allowance(kind, wanted, !isUnbounded(slot), fieldOf(slot));
}

const errorOf = (wanted: number, got: number): number =>
  Number.isFinite(got) ? Math.abs(got - wanted) : Infinity;

/**
 * Whether the runs moved some value about as far as each error; an overflow explains no finite one. Where they scramble
 * a value, as a hash before a pole does, a sample says nothing of how far another may go.
 */
function areWithinReach(values: Values, allowedAt: Slack, { sampled }: Spread): boolean {
  let [reach, worst] = [0, 0];
  let [scrambles, overflows, overflowed] = [false, false, false];
  values((slot, kind, wanted, got) => {
    const slack = SPREAD_MARGIN * sampled[slot]!;
    if (slack === Infinity) {
      overflows = true;
      return;
    }
    const [allowed, error] = [allowedAt(slot, kind, wanted), errorOf(wanted, got)];
    scrambles ||= slack > allowed / relativeFor(kind);
    reach = Math.max(reach, slack);
    if (error === Infinity) overflowed = true;
    else if (error > allowed) worst = Math.max(worst, error);
  });
  return scrambles || (worst <= reach && (overflows || !overflowed));
}

/** Measures again, allowing each value what rounding alone can do to it. `late` values needed the later runs. */
function measureWidened(
  first: Measurement,
  values: Values,
  slots: Slots,
  chosen: DefaultTolerance,
  spread: Spread,
): Measurement & { late: number } {
  const [allowedAt, widestAt] = [slackBy(chosen, slots), slackBy(chosen.unparted ?? chosen, slots)];
  const isUnstable = (slot: number, kind: Kind, wanted: number, slack: number): boolean => {
    // A bound still counts as a check, unless rounding is large even for the whole buffer.
    const usual = (slots.isUnbounded(slot) ? allowedAt : widestAt)(slot, kind, wanted);
    return slack > (UNSTABLE * usual) / relativeFor(kind);
  };
  const slackAt: Slack = (slot, kind, wanted) => {
    const isLost = isUnstable(slot, kind, wanted, SPREAD_MARGIN * spread.sampled[slot]!);
    return SPREAD_MARGIN * Math.max(spread.all[slot]!, isLost ? spread.nearPole()[slot]! : 0);
  };
  const counts = { late: 0, excused: 0, unstable: 0 };
  values((slot, kind, wanted, got) => {
    const allowed = allowedAt(slot, kind, wanted);
    const error = errorOf(wanted, got);
    if (spread.sampled[slot]! > Math.max(allowed, SPREAD_MARGIN * spread.early[slot]!)) counts.late++;
    if (error <= allowed) return;
    const slack = slackAt(slot, kind, wanted);
    if (error > slack) return;
    counts.excused++;
    if (isUnstable(slot, kind, wanted, slack)) counts.unstable++;
  });
  const most = Math.min(counts.late, Math.floor(MOST_OUTLIERS * first.errors.compared));
  const outliers = most > 0 && areWithinReach(values, allowedAt, spread) ? most : 0;
  const tolerance = { abs: first.tolerance.abs, rel: first.tolerance.rel, outliers };
  const { errors } = measure(values, tolerance, slots, (slot, kind, wanted) =>
    Math.max(allowedAt(slot, kind, wanted), slackAt(slot, kind, wanted)),
  );
  const gained = first.gained - counts.unstable - (errors.met ? errors.outside : 0);
  return { tolerance, errors, gained, ...counts };
}

/**
 * The values below a gap, or in a small field, may be mostly what is left when larger ones cancel. Each is then allowed
 * what rounding does to any of them, as far as one mean for the whole buffer would allow it.
 */
function withResidues(
  values: Values,
  { fieldOf }: Slots,
  parted: DefaultTolerance,
  spread: Spread,
): DefaultTolerance {
  const { unparted } = parted;
  if (!unparted) return parted;
  let surplus = 0;
  let furthest = 0;
  values((slot, kind, wanted) => {
    const moved = spread.all[slot]!;
    if (
      moved === Infinity ||
      parted.allowance(kind, wanted, false, fieldOf(slot)) === unparted.allowance(kind, wanted, false)
    )
      return;
    surplus += Math.sign(moved - UNSTABLE * Math.abs(wanted));
    furthest = Math.max(furthest, moved);
  });
  if (surplus <= 0) return parted;
  const between = (least: number, most: number): number =>
    Math.min(most, Math.max(least, SPREAD_MARGIN * furthest));
  return {
    tolerance: { ...parted.tolerance, abs: brief(between(parted.tolerance.abs, unparted.tolerance.abs)) },
    allowance: (...value) => between(parted.allowance(...value), unparted.allowance(...value)),
    unparted,
  };
}

/** The perturbed runs of `spreadOf` are costly, and are asked for only as far as a miss needs them. */
export function measureByDefault(
  values: Values,
  slots: Slots,
  spreadOf: (thorough: boolean) => Spread,
): Measurement {
  const usual = defaultTolerance((visit) =>
    values((slot, kind, wanted) =>
      visit(kind, slots.isLeftover(slot, kind, wanted) ? 0 : wanted, slots.fieldOf(slot)),
    ),
  );
  const strict = measure(values, usual.tolerance, slots, slackBy(usual, slots));
  if (strict.errors.met) return strict;
  const chosen = withResidues(values, slots, usual, spreadOf(false));
  const first = chosen === usual ? strict : measure(values, chosen.tolerance, slots, slackBy(chosen, slots));
  if (first.errors.met) return first;
  const widened = (thorough: boolean) => measureWidened(first, values, slots, chosen, spreadOf(thorough));
  const quick = widened(false);
  // Where the runs differ among themselves in more values than the backend misses, there were too few of them.
  return quick.errors.met || quick.errors.outside > quick.late ? quick : widened(true);
}
