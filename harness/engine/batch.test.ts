import { constant } from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { realBackend } from '../../runners/testing/backends.ts';
import { confirm } from './batch.ts';
import { evaluateBatch, evaluateOnLoan } from './evaluate.ts';

const IDS = [1, 2, 3, 4, 5, 6].map((n) => `sums/${n}`);
const numberOf = (id) => Number(id.split('/')[1]);

/** Case N writes `input + N` to the member `rN` of each of four rows. */
const sums = {
  name: 'sums',
  arbitrary: (id) => constant(id),
  assemble(ids) {
    const members = ids.map((id) => `r${numberOf(id)}`);
    const text = `
      struct Row { ${members.map((name) => `${name}: u32`).join(', ')} }
      @group(0) @binding(0) var<storage> inp: array<u32>;
      @group(0) @binding(1) var<storage, read_write> outp: array<Row>;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
        ${ids.map((id, i) => `outp[i].${members[i]} = inp[i] + ${numberOf(id)}u;`).join('\n')}
      }`;
    return {
      id: ids.length === 1 ? ids[0] : `${ids[0]}+`,
      tags: [],
      rows: ['inp', 'outp'],
      parts: ids.length === 1 ? undefined : ids.map((id, i) => ({ id, tags: [], members: [members[i]] })),
      buffers: [
        { name: 'inp', bytes: new Uint8Array(Uint32Array.of(10, 20, 30, 40).buffer) },
        { name: 'outp', bytes: new Uint8Array(16 * ids.length).fill(0xab) },
      ],
      dispatches: [{ kernel: { language: 'wgsl', text }, workgroups: [1, 1, 1] }],
    };
  },
};

/** Runs the batch on Dawn. `fault` gives the source that Dawn gets, or an outcome in its place. */
async function evaluate(fault, { wanted = IDS, suite = sums, info } = {}) {
  const dawn = await realBackend('dawn');
  let jobs = 0;
  const ran = [];
  const backend = {
    id: 'dawn',
    info: { ...dawn.info, ...info },
    close: async () => {},
    run(job, timeoutMs) {
      jobs += 1;
      if (job.kind === 'run') ran.push(job.modules[0].source.match(/(?<=\.r)\d/g).join(''));
      const source = fault(job.modules[0].source, jobs, job.kind);
      return source.kind ? source : dawn.run({ ...job, modules: [{ language: 'wgsl', source }] }, timeoutMs);
    },
  };
  const planned = { suite: 'sums', seed: 1, ids: IDS, wanted };
  const { results } = await evaluateBatch(suite, planned, [backend], { timeoutMs: 60_000 });
  const kernels = [...ran];
  const suspects = results
    .filter(({ status }) => status !== 'pass')
    .map((result) => ({ result, subject: () => suite.assemble(result.batch ?? [result.case]) }));
  const failed =
    suite === sums ? await confirm(suspects, backend, 60_000) : suspects.map(({ result }) => result);
  return {
    results,
    failed,
    jobs,
    kernels,
    summary: failed.map((result) => `${result.case} ${result.status}`),
  };
}

const CRASH = { kind: 'crash', log: 'the worker died' };
const REFUSAL = { kind: 'rejected', log: 'no' };

describe('a batch', () => {
  test('that passes is compiled once', async () => {
    const { results, jobs } = await evaluate((source) => source);
    expect(results.map(({ status, checked }) => [status, checked])).toEqual(IDS.map(() => ['pass', 4]));
    expect(jobs).toBe(1);
  });

  test('lays a wrong value on its case, with the input behind it', async () => {
    const { summary, failed } = await evaluate((source) => source.replace('+ 3u', '+ 3u + u32(i == 2)'));
    expect(summary).toEqual(['sums/3 mismatch']);
    expect(failed[0]).toMatchObject({ wrong: 1, differences: [{ name: 'outp[2].r3' }] });
    const [{ allowed, actual, inputs }] = failed[0].differences;
    expect([allowed, actual, inputs[0].value].map((text) => Number.parseInt(text, 10))).toEqual([33, 34, 30]);
    expect(failed[0].batch).toBeUndefined();
  });

  test('whose rerun is an error shows the reason, and no longer the wrong values', async () => {
    const broken = { kind: 'error', log: 'no worker' };
    const { failed } = await evaluate((source, job) => (job > 2 ? broken : source.replace('+ 3u', '+ 4u')));
    expect(failed).toEqual([
      {
        case: 'sums/3',
        backend: 'dawn',
        status: 'error',
        checked: 0,
        undetermined: 0,
        message: 'no worker',
        notes: ['This was a rerun. Its first run gave mismatch'],
      },
    ]);
  });

  test('whose rerun is an error still tells of its crash', async () => {
    const backend = {
      info: (await realBackend('dawn')).info,
      close: async () => {},
      run: async () => ({ kind: 'error', log: 'no device' }),
    };
    const result = { case: 'sums/3', status: 'crash', message: 'the device was lost' };
    expect(
      await confirm([{ result, subject: () => sums.assemble(['sums/3']) }], backend, 60_000),
    ).toMatchObject([
      {
        status: 'error',
        message: 'no device',
        notes: [expect.stringMatching(/crash: the device was lost$/)],
      },
    ]);
  });

  test('that is refused or crashes is split until each case has its own verdict', async () => {
    const { summary } = await evaluate((source) =>
      source.includes('r5') ? CRASH : source.replace('+ 2u', '+ 2.5'),
    );
    expect(summary).toEqual(['sums/2 rejected', 'sums/5 crash']);
  });

  test('that is refused still runs all the cases that are not at fault in one kernel', async () => {
    const { summary, kernels } = await evaluate((source) => source.replace(/\+ [25]u/, '+ 2.5'));
    expect(summary).toEqual(['sums/2 rejected', 'sums/5 rejected']);
    expect(kernels).toEqual(['123456', '2', '5', '1346']);
  });

  test.each([
    ['refuses', REFUSAL],
    ['crashes on', CRASH],
    ['accepts', { kind: 'done' }],
  ])('shows the same faults on a backend that %s every module with no pipeline', async (_, outcome) => {
    const { summary, failed } = await evaluate((source, _job, kind) =>
      kind === 'compile' ? outcome : /r4.*r6|r2/.test(source) ? REFUSAL : source,
    );
    expect(summary).toContain('sums/2 rejected');
    expect(failed.filter(({ batch }) => batch).map(({ batch }) => batch.slice(-3))).toEqual([IDS.slice(3)]);
    expect(summary).toHaveLength(2);
  });

  test('gives a translator only whole kernels', async () => {
    const kinds = new Set();
    const fault = (source, _job, kind) => (kinds.add(kind) && source.includes('r2') ? REFUSAL : source);
    const { summary } = await evaluate(fault, { info: { directLanguage: 'opencl' } });
    expect([summary, [...kinds]]).toEqual([['sums/2 rejected'], ['run']]);
  });

  test('keeps a refusal that needs two cases, beside one that needs only itself', async () => {
    const fault = (source) => (/r4.*r6|r2/.test(source) ? REFUSAL : source);
    const { summary, failed, results } = await evaluate(fault);
    expect(summary).toEqual(['sums/1 rejected', 'sums/2 rejected']);
    expect(failed[0].batch).toEqual(IDS.toSpliced(1, 1));
    for (const [i, id] of IDS.entries())
      expect((await evaluate(fault, { wanted: [id] })).results).toEqual([results[i]]);
  });

  test('pays for a case that crashes only twice: in the batch, and alone', async () => {
    let crashes = 0;
    const { summary } = await evaluate((source) => (source.includes('r5') && ++crashes ? CRASH : source));
    // The third is the rerun that tells a flake.
    expect([summary, crashes]).toEqual([['sums/5 crash'], 3]);
  });

  test('keeps a wrong value that shows only beside another case', async () => {
    const { summary, failed } = await evaluate((source) =>
      source.includes('r1') ? source.replace('+ 4u', '') : source,
    );
    expect(summary).toEqual(['sums/4 mismatch']);
    expect(failed[0].batch).toEqual(IDS);
  });

  test('keeps a crash that needs two cases, with the smallest kernel that showed it', async () => {
    const { summary, failed } = await evaluate((source) => (/r4.*r6/.test(source) ? CRASH : source));
    expect(summary).toEqual(['sums/4 crash']);
    expect(failed[0].batch).toEqual(['sums/4', 'sums/5', 'sums/6']);
  });

  test.each([
    ['crash', 'mismatch', CRASH, '+ 4u'],
    ['crash', 'rejected', CRASH, '+ 2.5'],
    ['rejected', 'mismatch', REFUSAL, '+ 4u'],
  ])('keeps a %s of the shared kernel beside a %s of one case', async (shared, own, outcome, term) => {
    const fault = (source) => (/r1.*r6/.test(source) ? outcome : source.replace('+ 3u', term));
    const { summary, failed, results } = await evaluate(fault);
    expect(summary).toEqual([`sums/1 ${shared}`, `sums/3 ${own}`]);
    expect(failed[0].batch).toEqual(IDS);
    for (const i of [0, 2])
      expect((await evaluate(fault, { wanted: [IDS[i]] })).results).toEqual([results[i]]);
  });

  test("tells of the first case's own failure beside a crash that is laid on it", async () => {
    const { summary, failed } = await evaluate((source) =>
      /r1.*r6/.test(source) ? CRASH : source.replace('+ 1u', '+ 2u'),
    );
    expect(summary).toEqual(['sums/1 crash']);
    expect(failed[0].notes).toEqual(['Apart from that kernel, it gave mismatch']);
  });

  test('gives the same verdict on a case whether or not the others are selected', async () => {
    const fault = (source) => (/r4.*r6/.test(source) ? CRASH : source.replace('+ 2u', ''));
    const { results } = await evaluate(fault);
    for (const [i, id] of IDS.entries())
      expect((await evaluate(fault, { wanted: [id] })).results).toEqual([results[i]]);
  });

  test('calls a failure that does not repeat flaky', async () => {
    const { summary } = await evaluate((source, job) => (job === 1 ? CRASH : source));
    expect(summary).toEqual(['sums/1 flaky']);
  });

  test('says what status a rerun gave instead', async () => {
    const answers = [CRASH, REFUSAL];
    const { failed } = await evaluate((source) =>
      source.match(/\.r\d/g).length === IDS.length ? answers.shift() : source,
    );
    expect(failed).toMatchObject([{ status: 'crash', notes: [expect.stringContaining('it gave rejected')] }]);
  });

  test('keeps no digest of wrong values that vary from run to run', async () => {
    const steady = await evaluate((source) => source.replace('+ 3u', '+ 99u'));
    const varying = await evaluate((source, job) => source.replace('+ 3u', `+ ${99 + job}u`));
    expect([steady.summary, varying.summary]).toEqual([['sums/3 mismatch'], ['sums/3 mismatch']]);
    expect([steady.failed[0].digest, varying.failed[0].digest]).toEqual([expect.any(String), undefined]);
  });

  test('does not blame the backend for a fault of the generator', async () => {
    const arbitrary = (id) => constant(id === 'sums/2' ? 'sums/4294967296' : id);
    const { summary } = await evaluate((source) => source, { suite: { ...sums, arbitrary } });
    expect(summary).toEqual(['sums/2 error']);
  });
});

test('a backend that is not free by the deadline does not begin the batch', async () => {
  const dawn = await realBackend('dawn');
  const now = vi.spyOn(performance, 'now');
  onTestFinished(() => now.mockRestore());
  const lender = {
    hasGivenUp: () => false,
    lend(id, work) {
      now.mockReturnValueOnce({ early: 10, late: 11 }[id]);
      return work({ id, info: dawn.info, run: (job, timeoutMs) => dawn.run(job, timeoutMs) });
    },
  };
  const planned = { suite: 'sums', seed: 1, ids: IDS, wanted: [IDS[0]] };
  const options = { timeoutMs: 120_000, deadline: 10 };
  const { results } = await evaluateOnLoan(sums, planned, ['early', 'late'], lender, options);
  expect(results).toMatchObject([{ backend: 'early', status: 'pass' }]);
});
