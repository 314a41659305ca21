import { expect, test } from 'vitest';
import { generateCase } from '../../harness/engine/suite.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import { compare } from '../../harness/reference/compare.ts';
import { operators } from '../operators/index.ts';

const textOf = (subject) => subject.dispatches[0].kernel.text;

function valuesIn(subject) {
  const prediction = createTrial(subject).prediction();
  return compare(subject, prediction, prediction.nominal);
}

test.each(['const', 'uniform'])('every %s case writes as much in its section as it does alone', (source) => {
  const ids = operators.batches('gate').find(([id]) => id.endsWith(`/${source}`));
  const batch = generateCase(operators, ids, 1);
  expect(textOf(batch).match(/^ {2}if id\.y < \d+u \{$/gm).length).toBeGreaterThan(2);
  const together = valuesIn(batch);
  for (const id of ids) {
    const alone = generateCase(operators, [id], 1);
    expect(textOf(alone)).not.toContain('id.y');
    expect([id, together.get(id).checked]).toEqual([id, valuesIn(alone).get(id).checked]);
  }
});
