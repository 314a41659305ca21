/** A program's module-scope constants, overrides and private variables. */
import * as b from '../../harness/kernel/build.ts';
import type { Declaration, Sym } from '../../harness/kernel/ir.ts';
import { times } from '../../harness/kernel/times.ts';
import { u32 } from '../../harness/kernel/types.ts';
import { chance, pick } from '../draws.ts';
import { constantOf } from './constants.ts';
import { introduce, type Site, variableOf } from './context.ts';
import { assertion, constantValue, declareConstant, pickType } from './declarations.ts';
import { expression } from './expressions.ts';
import { drawValue, unsuffixed } from './literals.ts';

export interface Globals {
  readonly declarations: Declaration[];
  /** What the pipeline sets, keyed as WebGPU keys it. */
  readonly constants: Record<string, number>;
}

/** An override takes its default, which may depend on other overrides, or a value from the pipeline. */
function declareOverride(site: Site, position: number, constants: Map<string, number>): Declaration {
  const { random } = site;
  const type = pick(
    random,
    site.types.filter(({ kind }) => kind === 'scalar'),
  );
  const symbol: Sym = { kind: 'override', name: site.names('k'), type };
  const id = chance(random, 0.3) ? position * 100 : undefined;
  const isSet = chance(random, 0.5);
  const init =
    isSet && chance(random, 0.5)
      ? undefined
      : expression({ ...site, stage: 'override' }, type, position > 0 ? 1 : 0);
  const value = isSet ? drawValue(random, type) : constantOf(init!, site.values)!;
  if (isSet) constants.set(String(id ?? symbol.name), Number(value));
  site.values.set(symbol, value);
  introduce(site.scope, variableOf(symbol));
  return { ...b.declare(symbol, init), id };
}

function declarePrivate(site: Site, isSink: boolean): Declaration {
  const type = isSink ? u32 : pickType(site);
  const symbol = b.variable(site.names(isSink ? 'trace' : 'g'), type, 'private');
  const init = chance(site.random, 0.5) ? unsuffixed(site, constantValue(site, type)) : undefined;
  introduce(site.scope, variableOf(symbol, { pinned: isSink, gathers: isSink }));
  return b.declare(symbol, init);
}

/** Declares them in the site's scope. */
export function declareGlobals(site: Site): Globals {
  const { random, uses } = site;
  const some = (wanted: boolean, least: number, most: number): number =>
    wanted ? random.nextInt(least, most) : 0;
  const constants = new Map<string, number>();
  const declarations = [
    ...times(some(uses.constants, 1, 3), () => declareConstant(site, site.names('c'))),
    ...times(some(uses.constants, 0, 1), () => assertion(site)),
    ...times(some(uses.overrides, 1, 3), (i) => declareOverride(site, i, constants)),
    ...times(some(uses['private-variables'], 2, 4), (i) => declarePrivate(site, i === 0)),
  ];
  return { declarations, constants: Object.fromEntries(constants) };
}
