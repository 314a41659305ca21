/**
 * Looks for inputs that a kernel bears. Edge values are best, but a real kernel reads sizes and indices from
 * its buffers, so tamer values, longer arrays and a smaller dispatch follow until one set stays in bounds.
 */
import type { Case } from '../../harness/kernel/case.ts';
import { isFloatName } from '../../harness/kernel/types.ts';
import type { Defect } from '../../harness/results/schema.ts';
import { type Draw, edgeHeavy, type Field, uniformIn } from './random.ts';

export interface Recipe {
  /** Elements of a runtime-sized array for each invocation. */
  readonly scale: number;
  /** Elements that each such array lacks, so that the last invocations meet the kernel's guard. */
  readonly shortfall?: number;
  /** The value of every integer outside an array; with none they are edge-heavy. */
  readonly size?: number;
  /** Floats outside an array have that value too. */
  readonly floatSizes?: boolean;
  readonly smallIntegers?: boolean;
  readonly smallFloats?: boolean;
}

export interface Attempt {
  readonly recipe: Recipe;
  readonly subject: Case;
  /** Values checked, less those undetermined; below any such count when the kernel has a defect or does not end. */
  readonly score: number;
  /** The search goes by the first. */
  readonly defects?: readonly [Defect, ...Defect[]];
}

/** The score of inputs on which nothing is written. They say less than those whose results are all undetermined. */
export const IDLE = Number.MIN_SAFE_INTEGER;

export interface Choice {
  readonly chosen: Attempt;
  /** Other inputs, on which the kernel has a defect that the user should hear of. */
  readonly avoided: readonly Attempt[];
  /** Inputs that show the defects of the chosen ones, less the overruns that come of guessing lengths. */
  readonly plainer?: Attempt;
}

export interface Search {
  readonly attempt: (recipe: Recipe) => Attempt;
  /** The same inputs again, with all the steps that the reference allows. */
  readonly finish: (attempt: Attempt) => Attempt;
  /** Whether a defect is an access to a buffer whose length the recipe sets. */
  readonly isOfLength: (defect: Defect) => boolean;
  readonly invocations: number;
  /** How many integers outside arrays are generated. Each may be a size. */
  readonly integers: number;
  /** Invocations along x. */
  readonly width: number;
  /** Whether the kernel calls `arrayLength`. */
  readonly readsLength: boolean;
}

const SMALL_INTEGER = 15;
const SCALES = [1, 2, 4, 16];
/** Even, so that an array of f16 stays a multiple of 4 bytes. */
const SHORTFALL = 2;

/** How a field is drawn and, unless it is edge-heavy, the words for that. */
export function ruleFor(recipe: Recipe, { scalar, inArray }: Field): { draw: Draw; taming?: string } {
  const { size, floatSizes, smallIntegers, smallFloats } = recipe;
  const isFloat = isFloatName(scalar);
  if (!inArray && size !== undefined && (!isFloat || floatSizes))
    return { draw: () => size, taming: `${isFloat ? 'floats' : 'integers'} outside arrays are ${size}` };
  if (isFloat && smallFloats)
    return { draw: uniformIn(scalar, inArray ? -1 : 0, 1), taming: 'floats are within -1 to 1' };
  if (!isFloat && smallIntegers)
    return { draw: uniformIn(scalar, 0, SMALL_INTEGER), taming: `integers are 0 to ${SMALL_INTEGER}` };
  return { draw: edgeHeavy(scalar) };
}

/** The first attempt that checks nearly as much as any, since earlier ones have more edge values. */
function best(attempts: readonly Attempt[]): Attempt {
  const top = Math.max(...attempts.map(({ score }) => score));
  return attempts.find(({ score }) => score >= Math.min(top, 0.75 * top))!;
}

/** A guard that is off by one shows only when some invocations have no element. */
function shortened(
  { attempt, invocations, readsLength }: Search,
  tame: Attempt,
  full: Attempt,
): Attempt | undefined {
  const size = invocations - SHORTFALL;
  if (tame.recipe.scale > 1 || tame.score === IDLE || size <= 0) return undefined;
  const obeysSize = tame.recipe.size === invocations && attempt({ ...tame.recipe, size }).score < tame.score;
  if (!obeysSize && !readsLength) return undefined;
  return attempt({ ...full.recipe, shortfall: SHORTFALL, ...(obeysSize && { size }) });
}

/** From the best of the tame attempts to the inputs with the most edge values that the kernel bears. */
function refine(search: Search, tame: Attempt, earlier: readonly Attempt[]): Choice {
  const changes = [{ size: undefined, smallFloats: false }, { smallFloats: false }, { size: undefined }];
  const edgier = changes.map((change) => search.attempt({ ...tame.recipe, ...change }));
  const full = best([...edgier, tame]);
  const short = earlier[0]!.defects ? undefined : shortened(search, tame, full);
  // Most kernels leave their arrays when the sizes and indices that they read do not fit them.
  const telling = [...earlier, ...edgier].filter(({ defects }) => defects && !search.isOfLength(defects[0]));
  // Not so the first attempt, if its one size can only be the count of elements.
  const shouldFit = search.integers <= 1 && (tame.recipe.scale > 1 || search.width === search.invocations);
  const outgrown = shouldFit ? [earlier[0]!] : [];
  return {
    chosen: short ? best([short, full]) : full,
    avoided: [...telling, ...(short ? [short] : []), ...outgrown].filter(({ defects }) => defects),
  };
}

function plainerThan(first: Attempt, tried: readonly Attempt[], { isOfLength }: Search): Attempt | undefined {
  const placesOf = (defects: readonly Defect[]): string =>
    String(defects.map(({ kind, line, column }) => `${kind} ${line}:${column}`).sort());
  const own = placesOf(first.defects?.filter((defect) => !isOfLength(defect)) ?? []);
  return tried.find(({ defects }) => defects && placesOf(defects) === own);
}

export function choose(search: Search): Choice {
  const { attempt, invocations, width } = search;
  const sizes = [...new Set([invocations, width, Math.floor(Math.sqrt(invocations)), 4])];
  const tried: Attempt[] = [];
  for (const scale of SCALES) {
    const attempts = [false, true].flatMap((smallIntegers) =>
      sizes.flatMap((size) =>
        [false, true].map((floatSizes) =>
          attempt({ scale, size, floatSizes, smallIntegers, smallFloats: true }),
        ),
      ),
    );
    tried.push(...attempts);
    const tame = best(attempts);
    if (tame.score > IDLE) return refine(search, tame, tried);
    if (attempts.every(({ defects }) => defects?.[0].kind !== 'out-of-bounds')) break;
  }
  const idle = tried.find(({ score }) => score === IDLE);
  if (idle)
    return refine(
      search,
      idle,
      tried.filter(({ recipe }) => recipe.scale <= idle.recipe.scale),
    );
  const first = tried[0]!;
  const slow = first.defects && tried.find(({ defects }) => !defects);
  const finished = slow && search.finish(slow);
  if (finished && Number.isFinite(finished.score)) return { chosen: finished, avoided: [] };
  return { chosen: first, avoided: [], plainer: plainerThan(first, tried, search) };
}
