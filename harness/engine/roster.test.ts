import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Roster } from './roster.ts';

const worker = (id) => ({ id, close: vi.fn(async () => {}) });
const settled = () => new Promise(setImmediate);

/** Loans that last until they are ended by name. */
function loansOf(roster) {
  const open = new Map();
  const claim = (...names) => {
    for (const name of names) void roster.lend(name[0], () => new Promise((end) => open.set(name, end)));
    return settled();
  };
  const end = (name) => {
    open.get(name)();
    open.delete(name);
    return settled();
  };
  return { claim, end, held: () => [...open.keys()] };
}

test('in any order of events, every claim is met, no worker is lent twice, and the jobs are not exceeded', async () => {
  const claims = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 30, size: 'max' });
  const law = fc.asyncProperty(
    fc.scheduler(),
    claims,
    fc.integer({ min: 1, max: 5 }),
    fc.nat(4),
    async (clock, ids, jobs, room) => {
      const busy = new Set();
      let most = 0;
      const occupy = async (what) => {
        expect(busy.has(what)).toBe(false);
        most = Math.max(most, busy.add(what).size);
        await clock.schedule(Promise.resolve());
        busy.delete(what);
        return what;
      };
      const roster = new Roster(['a', 'b', 'c'].map(worker), jobs, (id) =>
        occupy(worker(id)).then((started) => (room-- > 0 ? started : undefined)),
      );
      const lent = await clock.waitFor(Promise.all(ids.map((id) => roster.lend(id, occupy))));
      expect(lent.map(({ id }) => id)).toEqual(ids);
      expect(most).toBeLessThanOrEqual(jobs);
    },
  );
  await fc.assert(law, { seed: 1 });
});

test('a claim with an idle worker goes first, and a worker is added only for an idle job and two claims', async () => {
  const another = vi.fn(async (id) => worker(id));
  const { claim, end, held } = loansOf(new Roster(['a', 'b'].map(worker), 2, another));
  await claim('a1', 'a2', 'b1');
  await end('b1');
  expect([held(), another.mock.calls]).toEqual([['a1'], []]);
  await claim('b2', 'a3');
  expect([held(), another.mock.calls]).toEqual([['a1', 'b2'], []]);
  await end('b2');
  expect([held(), another.mock.calls]).toEqual([['a1', 'a2'], [['a']]]);
});

test('a device with no room is asked once, and one that was given up is not asked', async () => {
  const another = vi.fn(async () => undefined);
  const roster = new Roster([worker('a'), { ...worker('b'), abandoned: 'it dies' }], 4, another);
  await loansOf(roster).claim('a1', 'a2', 'a3', 'b1', 'b2', 'b3');
  await loansOf(roster).claim('a4', 'a5');
  expect(another.mock.calls).toEqual([['a']]);
  expect(['a', 'b'].map((id) => roster.hasGivenUp(id))).toEqual([false, true]);
});

test('work that throws gives its worker back', async () => {
  const roster = new Roster([worker('a')], 1, async () => undefined);
  await expect(roster.lend('a', () => Promise.reject(new Error('fault')))).rejects.toThrow('fault');
  expect(await roster.lend('a', async ({ id }) => id)).toBe('a');
});

test('a worker that starts after the close is closed too', async () => {
  const [first, late] = [worker('a'), worker('a')];
  const starts = [];
  const roster = new Roster([first], 2, () => new Promise((arrive) => starts.push(arrive)));
  await loansOf(roster).claim('a1', 'a2', 'a3');
  await roster.close();
  starts[0](late);
  await settled();
  expect([first, late].map(({ close }) => close.mock.calls.length)).toEqual([1, 1]);
});
