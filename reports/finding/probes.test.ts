import { expect, test } from 'vitest';
import { generateCase } from '../../harness/engine/suite.ts';
import { nativeApi } from '../../suites/native-api/index.ts';
import { passthrough } from '../../suites/passthrough/index.ts';
import { PROBE_CALLS } from './probes.ts';

test('the probes that reports describe are those of the suites', () => {
  const probes = [nativeApi, passthrough].flatMap((suite) =>
    suite.batches('full').flatMap((ids) => generateCase(suite, ids, 1).probe?.name ?? []),
  );
  expect(Object.keys(PROBE_CALLS).sort()).toEqual(probes.sort());
});
