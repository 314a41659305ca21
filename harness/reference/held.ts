/** Which values a tolerance applies to. */
import { bufferIndex, type CaseBuffer, type PreparedCase, type Tolerance } from '../kernel/case.ts';
import type { Kernel, Resource } from '../kernel/ir.ts';
import { containsType, isFloat, isFloatName, isInteger, isMixed } from '../kernel/types.ts';
import { visitModule } from '../kernel/walk.ts';
import type { Origin } from './datum.ts';
import type { Allocation } from './machine/allocation.ts';
import { isFloatKind, type Kind, kindOf } from './machine/scalars.ts';
import { CAUSES } from './machine/sites.ts';

const ARBITRARY = new Set<string>([
  CAUSES.atomicOrder,
  CAUSES.spurious,
  CAUSES.subgroup,
  CAUSES.race,
  CAUSES['out-of-bounds'],
  CAUSES.pastValue,
  CAUSES.notFinite,
  CAUSES.native,
]);

/** Where such a cause left a value undetermined, a correct backend need not come anywhere near the nominal one. */
export function isArbitrary(origin: Origin | undefined): boolean {
  return origin !== undefined && ARBITRARY.has(origin.cause);
}

export function dependsOnScheduling({ module }: Kernel): boolean {
  return (
    module.enables.includes('subgroups') ||
    module.declarations.some(
      (each) =>
        each.kind === 'declare' &&
        each.symbol.type.kind === 'reference' &&
        containsType(each.symbol.type.store, ({ kind }) => kind === 'atomic'),
    )
  );
}

function usesFloats({ module }: Kernel): boolean {
  let floats = false;
  visitModule(module, {
    expression: ({ type }) => {
      floats ||= isFloat(type);
    },
  });
  return floats;
}

export const isRunWhole = ({ dispatches }: PreparedCase): boolean =>
  dispatches.every(({ compiled }) => compiled);

/** Whether the reference runs all of a case, and no result depends on how invocations are scheduled. */
export function isDeterministic({ dispatches }: PreparedCase): boolean {
  return dispatches.every(({ compiled }) => compiled && !dependsOnScheduling(compiled));
}

/** The default rests on perturbed runs of the whole case. */
export function hasDefaultTolerance(subject: PreparedCase): boolean {
  return !!subject.defaultTolerance && isRunWhole(subject);
}

export const hasTolerance = (subject: PreparedCase, { tolerance }: CaseBuffer): boolean =>
  tolerance !== undefined || hasDefaultTolerance(subject);

/** Whether a buffer gets floats that only WGSL's bounds judge. The default tolerance is not for floats held as integers. */
export function isBoundsOnly(subject: PreparedCase, buffer: CaseBuffer, { written }: Allocation): boolean {
  if (buffer.expect || buffer.tolerance) return false;
  if (written.some(isFloatKind)) return !hasDefaultTolerance(subject);
  return (
    (isFloatName(buffer.element) || buffer.image?.format === 'rgba8unorm') &&
    written.some(Boolean) &&
    subject.dispatches.some(({ compiled }) => !compiled || usesFloats(compiled))
  );
}

/**
 * The float whose bits a buffer of integers holds, as for an atomic sum or `pack2x16float`, or 0 if there is none.
 * Its tolerance is about those floats.
 */
export function packedFloatOf({ tolerance, element }: CaseBuffer, { type }: Allocation): Kind {
  return tolerance && isFloatName(element) && type && !containsType(type, isFloat) ? kindOf(element) : 0;
}

/** A tolerance for a mixed type is probably meant for its floats, and may be too loose for an id or an index. */
const keepsIntegersExact = ({ abs = 0, rel, ulp, nmse, outliers }: Tolerance): boolean =>
  abs < 1 && !(rel || ulp || nmse || outliers);

/** Whether a dispatch computes with floats, and a tolerance would judge all that it writes even with no bounds. */
export function isHeldWhole(subject: PreparedCase, dispatch: PreparedCase['dispatches'][number]): boolean {
  if (!isDeterministic(subject)) return false;
  const kernel = dispatch.compiled!;
  const isHeld = ({ symbol, type, usage }: Resource): boolean => {
    const { tolerance } = subject.buffers[bufferIndex(subject, dispatch, symbol.name)]!;
    if (usage !== 'read_write') return true;
    if (tolerance) return !isMixed(type) || keepsIntegersExact(tolerance);
    return !!subject.defaultTolerance && !containsType(type, isInteger);
  };
  return kernel.resources.every(isHeld) && usesFloats(kernel);
}
