import type { Position } from '../../kernel/ir.ts';
import { NOT_FINITE, type Origin } from '../datum.ts';

/** A place in the kernel's source, as a number that generated code can pass around. */
export type Site = number;

/** Why the machine itself gives up on a value. Operations on floats have causes of their own. */
export const CAUSES = {
  branch: 'a branch on an inexact value',
  index: 'an index that is inexact',
  pastValue: 'an index past the end of a value',
  possibleRace: 'an access that may race, depending on an inexact value',
  possibleFault: 'an access that may be out of bounds, depending on an inexact value',
  swizzleView: 'a swizzle of a vector that its own index changes',
  notFinite: NOT_FINITE,
  atomicOrder: 'the order of atomic operations',
  spurious: 'atomicCompareExchangeWeak may fail spuriously',
  subgroup: 'the size and mapping of subgroups',
  race: 'a data race',
  'out-of-bounds': 'an out-of-bounds access',
  reinterpreted: 'an inexact value read as another type',
  native: 'a kernel that the reference does not run',
  unbounded: 'a dispatch too large to bound in full',
} as const;

export class Sites {
  private readonly positions: Position[] = [];
  private readonly origins: Partial<Record<keyof typeof CAUSES, Origin>>[] = [];

  add(at: Position): Site {
    this.origins.push({});
    return this.positions.push(at) - 1;
  }

  position(site: Site): Position {
    return this.positions[site]!;
  }

  origin(cause: keyof typeof CAUSES, site: Site): Origin {
    const origins = this.origins[site]!;
    origins[cause] ??= { cause: CAUSES[cause], line: this.position(site).line };
    return origins[cause];
  }
}
