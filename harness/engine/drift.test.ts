import { expect, it } from 'vitest';
import { withDrift } from './drift.ts';

const PASS = { status: 'pass', checked: 100, undetermined: 0 };
const worst = [{ name: 'outp[3]', actual: '1e+30', allowed: 'about 1' }];
const notesOf = (drift) =>
  withDrift(PASS, [{ buffer: 'outp', met: true, gained: 0, excused: 0, outside: 1, worst, ...drift }]).notes;

it('names an outlier that the default lets pass, and none that the user allowed', () => {
  expect(notesOf({ byDefault: true })).toEqual([expect.stringMatching(/1 outlier .*outp\[3\] is 1e\+30/)]);
  expect(notesOf({ byDefault: false })).toBeUndefined();
});

it('calls no value unchecked beside values that are outside their bounds', () => {
  const drift = { buffer: 'outp', byDefault: true, met: true, gained: 0, excused: 0, outside: 1, worst };
  expect(withDrift({ ...PASS, status: 'mismatch' }, [drift]).notes).toBeUndefined();
});
