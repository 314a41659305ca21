import { expect, it } from 'vitest';
import { Log } from '../../runners/worker/log.ts';
import { withOclgrindFault } from './oclgrind.ts';

const race = (second) =>
  `\nRead-write data race at 0x10\n\tKernel: entry\n\t  %3 = load i32\n\t  ${second}\n\t\n`;

function statusAfter(printed) {
  const log = new Log();
  log.append(printed);
  const subject = { id: 'a', dispatches: [{ native: [{ source: { language: 'opencl' } }] }] };
  const verdicts = new Map([['a', { status: 'pass' }]]);
  return withOclgrindFault(verdicts, subject, { languages: ['opencl'] }, log.take()).get('a').status;
}

it('excuses loads beside an atomic wherever the log is cut, but not a race after them', () => {
  const benign = race('%4 = call spir_func i32 @_Z10atomic_max()');
  for (let shift = 0; shift < benign.length; shift++) {
    const flood = `${'.'.repeat(shift)}\n${benign.repeat(300)}\n${'.'.repeat(shift)}\n`;
    expect([statusAfter(flood), statusAfter(flood + race('store i32'))]).toEqual(['pass', 'crash']);
  }
});
