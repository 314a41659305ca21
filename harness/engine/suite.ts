import { type Arbitrary, Random } from 'fast-check';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { Case, Language } from '../kernel/case.ts';
import { hash32 } from '../kernel/hash.ts';
import type { Accuracy } from '../results/schema.ts';

export const PROFILES = ['smoke', 'gate', 'full'] as const;
export type Profile = (typeof PROFILES)[number];

/**
 * A source of cases. A `Unit` is what one id generates: the case itself, or, where cases share kernels,
 * the piece from which `assemble` builds a kernel for any subset of a batch.
 */
export interface Suite<Unit = unknown> {
  /** The first segment of its ids. */
  readonly name: string;
  readonly description: string;
  /** The ids of a profile, grouped by the kernel that they share. */
  batches(profile: Profile): readonly (readonly string[])[];
  arbitrary(id: string): Arbitrary<Unit>;
  /** One unit gives the case of that id. Several give a batch, with `parts`. */
  assemble(units: readonly Unit[]): Case;
  /** Only backends whose first language is one of these are given the suite's cases. */
  readonly languages?: readonly Language[];
  /** Too costly for any profile: it runs only when a pattern starts with its name. */
  readonly onlyWhenNamed?: boolean;
  /** A compiler may take many seconds over one of its kernels, which is best not left to the end of a run. */
  readonly startsFirst?: boolean;
  /** Its cases take longer to predict and judge than to compile and run, so jobs cannot share a thread. */
  readonly slowToJudge?: boolean;
  /** Its share of a hunt's time, by default 1. With 0, seeds change it little, and a hunt must name it. */
  readonly huntShare?: number;
  /** Error statistics by case id, from the allocations that a backend gave back. */
  measure?(
    subject: Case,
    allocations: readonly Uint8Array[],
    language: Language,
  ): ReadonlyMap<string, Accuracy>;
}

/** The random stream of one case, which depends on nothing but its id and the seed. */
export function randomFor(id: string, seed: number): Random {
  const generator = xoroshiro128plus(hash32(`${seed}:${id}`) | 0);
  // The first outputs of this generator echo its seed.
  generator.jump();
  return new Random(generator);
}

export function generateUnit<Unit>(suite: Suite<Unit>, id: string, seed: number): Unit {
  return suite.arbitrary(id).generate(randomFor(id, seed), undefined).value;
}

/** The kernel and inputs of one case, or of several that share a batch. */
export function generateCase(suite: Suite, ids: readonly string[], seed: number): Case {
  return suite.assemble(ids.map((id) => generateUnit(suite, id, seed)));
}
