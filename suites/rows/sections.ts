/** Breaks a long run of straight code, which takes a compiler longer than the same code in short sections. */
import * as b from '../../harness/kernel/build.ts';
import type { Block, Statement } from '../../harness/kernel/ir.ts';
import { scalarCount } from '../../harness/kernel/scalar-count.ts';
import { OPAQUE_ZERO } from '../resources.ts';
import { batchesOf } from './batches.ts';
import type { RowTest } from './row-test.ts';

/** Of the scalars that a section loads and stores. */
const SECTION_SIZE = 64;

function shareOf({ inputs, results }: RowTest): number {
  const types = [...inputs.map(({ symbol }) => symbol.type), ...results.map(({ type }) => type)];
  return types.reduce((sum, type) => sum + scalarCount(type), 0) / SECTION_SIZE;
}

/**
 * Puts the statement of each test in a section, for a `linearEntryPoint`. Every section runs, under a condition of
 * its own that only the dispatch settles. Nothing if the tests fit in one.
 */
export function inSections(tests: readonly RowTest[], statements: readonly Statement[]): Block | undefined {
  const sections = batchesOf(tests.map((test, i) => ({ id: statements[i]!, key: '', share: shareOf(test) })));
  if (sections.length === 1) return undefined;
  return sections.map((body, k) => ({
    kind: 'if',
    condition: b.operation('less', OPAQUE_ZERO, b.uint(k + 1)),
    body,
  }));
}
