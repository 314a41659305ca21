import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Rotation } from '../harness/engine/rotation.ts';
import { hunt } from './hunt.ts';
import { ALL_SUITES } from './suites.ts';

const ANSWERS = {
  hunt: ({ planned, backends }) => ({
    results: backends.map((backend) => ({ case: planned.ids[0], backend, status: 'mismatch' })),
  }),
  confirm: ({ failures }) => failures.map(({ result }) => result),
  triage: ({ failures }) => ({ findings: [], explanations: failures.map(() => 'known') }),
};

/** A hunt of three batches, each of which fails on both backends. */
function huntWith(call, baseline) {
  const backends = ['a', 'b'].map((id) => ({ id, device: 'Card A', driver: '1.0' }));
  const rig = { pool: { call, size: 3, appetite: 3 }, backends };
  return hunt(rig, new Rotation(ALL_SUITES, ['programs'], 1), { budget: 0 }, baseline);
}

test.each([
  [{}, true],
  [{ device: 'card a' }, true],
  [{ device: 'card b' }, false],
  [{ driver: '2.0' }, false],
  [{ fixed: true }, false],
])('a block with %j excuses its finding, and has it avoided: %s', async (more, isKnown) => {
  const finding = 'a-mismatch-00000001';
  const block = { backend: 'a', finding, signature: { trigger: ['sign'] }, cases: {}, ...more };
  const answers = { ...ANSWERS, triage: () => ({ findings: [], explanations: [finding] }) };
  let avoided = [];
  const call = async (method, argument) => {
    if (method === 'hunt') avoided = argument.avoid.get('a');
    return answers[method](argument);
  };
  const { finished, outcome } = huntWith(call, { known: [block] });
  await finished;
  expect([outcome().results.some(({ known }) => known), avoided.length > 0]).toEqual([isKnown, isKnown]);
});

test.each([
  ['no answer in time', 1],
  ['a result that does not repeat', 1],
  ['the worker was ended by SIGSEGV', 1],
  ['the translator crashed with exit code N', 1],
  ['not reduced: programs', 1],
  ['the driver refused what the translator wrote', 1],
  ['Validation Error', 1],
  [[], 1],
  ['Division by zero', 0],
  [['constant sign'], 0],
])(
  'a listed finding with the symptom or traits %j excuses failures with %i warnings',
  async (name, warnings) => {
    const signature = Array.isArray(name) ? { trigger: name } : { symptom: name, trigger: [] };
    const title = signature.symptom ?? 'plain loads and stores';
    const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => printed.mockRestore());
    const finding = 'a-crash-00000001';
    const block = { backend: 'a', finding, signature, cases: {} };
    const answers = { ...ANSWERS, triage: () => ({ findings: [], explanations: [finding] }) };
    await huntWith(async (method, argument) => answers[method](argument), { known: [block] }).finished;
    expect(printed.mock.calls).toEqual(
      Array(warnings).fill([expect.stringMatching(`${finding} excused 3 failures, .*: ${title}$`)]),
    );
  },
);

test("failures are rerun side by side, and each backend's are explained one lot after another", async () => {
  const open = { hunt: 0, confirm: 0, triage: 0 };
  const most = { ...open };
  const { finished, outcome } = huntWith(async (method, argument) => {
    most[method] = Math.max(most[method], ++open[method]);
    await setImmediate();
    await setImmediate();
    open[method]--;
    return ANSWERS[method](argument);
  });
  await finished;
  expect(most).toEqual({ hunt: 3, confirm: 6, triage: 2 });
  expect(outcome().results.map(({ finding }) => finding)).toEqual(Array(6).fill('known'));
});

test('a hunt that is stopped in a reduction keeps what its reruns have shown', async () => {
  const answers = {
    ...ANSWERS,
    confirm: ({ failures }) => failures.map(({ result }) => ({ ...result, status: 'flaky' })),
    triage: () => Promise.reject(new Error('stopped')),
  };
  const { finished, outcome } = huntWith(async (method, argument) => answers[method](argument));
  await expect(finished).rejects.toThrow('stopped');
  expect(outcome().results.map(({ status }) => status)).toEqual(Array(6).fill('flaky'));
});

describe('with a backend whose failures are slow to explain', () => {
  const BUDGET = 3_600_000;
  const BATCH_TIME = 10_000;
  const LOT_TIME = 20_000;
  const APPETITE = 32;
  const ONE_IN = 16;
  /** What the batches that are under way can add to the lots that wait. */
  const IN_FLIGHT = APPETITE / ONE_IN;

  /** On a fake clock, some batches fail on `slow`. `lotTime` is given the place of the lot. */
  async function slowHunt(
    backends,
    { triage = ANSWERS.triage, lotTime = () => LOT_TIME, appetite = APPETITE, oneIn = ONE_IN } = {},
  ) {
    vi.useFakeTimers({ now: 0 });
    vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => {
      vi.useRealTimers();
      vi.restoreAllMocks();
    });
    const seen = { slow: 0, lots: 0, explained: 0, mostLots: 0, longestPause: 0, lastBatch: {} };
    const answers = {
      hunt({ planned, backends: ids }) {
        const previous = Math.max(0, ...Object.values(seen.lastBatch));
        seen.longestPause = Math.max(seen.longestPause, Date.now() - previous);
        for (const id of ids) seen.lastBatch[id] = Date.now();
        const fails = ids.includes('slow') && ++seen.slow % oneIn === 0;
        return ANSWERS.hunt({ planned, backends: fails ? ['slow'] : [] });
      },
      confirm(argument) {
        seen.mostLots = Math.max(seen.mostLots, ++seen.lots - seen.explained);
        return ANSWERS.confirm(argument);
      },
      triage(argument) {
        return triage(argument, seen.explained++);
      },
    };
    const times = { hunt: () => BATCH_TIME, confirm: () => 0, triage: () => lotTime(seen.explained) };
    const call = (method, argument) =>
      new Promise((resolve) => setTimeout(resolve, times[method]())).then(() => answers[method](argument));
    const rig = { pool: { call, size: appetite / 2, appetite }, backends: backends.map((id) => ({ id })) };
    const { finished } = hunt(rig, new Rotation(ALL_SUITES, ['programs'], 1), { budget: BUDGET });
    const ending = finished.then(
      () => ({ ...seen, ended: Date.now() }),
      (error) => ({ error, ended: Date.now() }),
    );
    await vi.runAllTimersAsync();
    return ending;
  }

  test('it explains every failure, keeps at it, and ends near its budget', async () => {
    const { lots, explained, ended } = await slowHunt(['slow']);
    expect(explained).toBe(lots);
    expect(explained).toBeGreaterThanOrEqual(BUDGET / LOT_TIME - 1);
    expect(ended).toBeLessThanOrEqual(BUDGET + BATCH_TIME + (IN_FLIGHT + 1) * LOT_TIME);
  });

  test('the other backends go on to the end', async () => {
    const { lastBatch } = await slowHunt(['slow', 'sound']);
    expect(lastBatch.slow).toBeLessThan(BUDGET - APPETITE * BATCH_TIME);
    expect(lastBatch.sound).toBeGreaterThanOrEqual(BUDGET);
  });

  test('a reduction that fails ends the hunt with its error', async () => {
    const full = new Error('the disk is full');
    const { error, ended } = await slowHunt(['slow', 'sound'], { triage: () => Promise.reject(full) });
    expect(error).toBe(full);
    expect(ended).toBeLessThanOrEqual(2 * BATCH_TIME + LOT_TIME + 1);
  });

  test('jobs wait for a long backlog of ordinary lots', async () => {
    expect((await slowHunt(['slow'], { appetite: 8, oneIn: 1 })).mostLots).toBe(8);
  });

  /** Every batch of two jobs fails, and all the lots are quick but one. */
  const withLongLot = (at, time) => ({
    appetite: 2,
    oneIn: 1,
    lotTime: (place) => (place === at ? time : 0),
  });

  test('one long reduction pauses the other backends for a minute at most', async () => {
    const { longestPause } = await slowHunt(['slow', 'sound'], withLongLot(100, BUDGET / 6));
    expect(longestPause).toBeLessThanOrEqual(60_000 + 2 * BATCH_TIME);
  });

  test('lots do not pile up behind it, and are explained though it outlasts the budget', async () => {
    const { mostLots, lots, explained } = await slowHunt(['slow', 'sound'], withLongLot(100, BUDGET));
    expect([mostLots, explained]).toEqual([2, lots]);
  });

  test('nor do they when all the jobs that waited for one slow lot wake together', async () => {
    const { mostLots } = await slowHunt(['slow'], { appetite: 8, oneIn: 1, lotTime: () => BUDGET / 12 });
    expect(mostLots).toBe(8);
  });

  test('a lot that fails after its job has gone on ends the hunt with its error', async () => {
    const full = new Error('the disk is full');
    const triage = (argument, place) => (place === 101 ? Promise.reject(full) : ANSWERS.triage(argument));
    // A second long lot, so that no job waits for the one that fails.
    const lotTime = (place) => (place === 100 || place === 101 ? BUDGET / 12 : 0);
    const { error, ended } = await slowHunt(['slow', 'sound'], { appetite: 2, oneIn: 1, lotTime, triage });
    expect(error).toBe(full);
    expect(ended).toBeLessThan(BUDGET / 2);
  });
});

test("a step of the system's clock does not end a hunt", async () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const call = vi.fn(async () => {
    vi.setSystemTime(Date.now() + 3_600_000);
    vi.advanceTimersByTime(1000);
    return { results: [] };
  });
  const rig = { pool: { call, size: 1, appetite: 1 }, backends: [{ id: 'a' }] };
  await hunt(rig, new Rotation(ALL_SUITES, ['programs'], 1), { budget: 5000 }).finished;
  expect(call).toHaveBeenCalledTimes(5);
});
