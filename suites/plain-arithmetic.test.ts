import { expect, test } from 'vitest';
import { prepare } from '../harness/engine/prepare.ts';
import { generateCase } from '../harness/engine/suite.ts';
import { compare } from '../harness/reference/compare.ts';
import { NOMINAL } from '../harness/reference/float/nominal.ts';
import { perturbedArithmetic } from '../harness/reference/float/perturbed.ts';
import { predict } from '../harness/reference/predict.ts';
import { SUITES } from './index.ts';

const BATCHES = 3;

test.each(['operators', 'builtins', 'conversions', 'programs'])(
  'on %s, the path with no bounds gives results within them',
  (name) => {
    const suite = SUITES.find((each) => each.name === name);
    const all = suite.batches('gate');
    const batches = all.filter((_, i) => i % Math.ceil(all.length / BATCHES) === 0);
    expect(batches.length).toBeGreaterThan(0);
    for (const ids of batches) {
      const subject = prepare(generateCase(suite, ids, 1));
      const { nominal } = predict(subject, { arithmetic: NOMINAL });
      for (const [id, { differences }] of compare(subject, predict(subject), nominal))
        expect(differences, id).toEqual([]);
      expect(predict(subject, { arithmetic: perturbedArithmetic(5) }).defects).toEqual([]);
    }
  },
);
