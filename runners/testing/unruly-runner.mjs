// A runner for the `command` tests. It only copies a buffer, unless a job's entry point names a way to misbehave.
import { existsSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

const { PID_FILE, GREETING, MODE } = process.env;
const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
const done = (id, allocations) => send({ type: 'answer', id, answer: { kind: 'done', allocations } });

const BEHAVIOURS = {
  entry: (id, [src, dst]) => done(id, [src, MODE === 'idle' ? dst : src]),
  garbage: () => process.stdout.write('Segmentation fault?\n'),
  schema: (id) => send({ type: 'answer', id, answer: { kind: 'fine' } }),
  'wrong-id': (id, allocations) => done(id + 1, allocations),
  few: (id, [src]) => done(id, [src]),
  short: (id, [src]) => done(id, [src, 'AAAA']),
  'not-base64': (id, [src]) => done(id, [src, `${src}!`]),
  'cut-off': () => process.stdout.write('{"type":"ans', () => process.exit(0)),
  exit: () => {
    writeSync(2, 'last words\n');
    process.exit(3);
  },
  stall: () => {
    writeSync(2, 'stalling\n');
    if (PID_FILE) writeFileSync(PID_FILE, JSON.stringify([process.pid, process.ppid]));
    block();
  },
  cleaned: (id, allocations) => {
    if (existsSync(PID_FILE)) return done(id, allocations);
    writeFileSync(PID_FILE, '');
    rmSync(process.env.TMPDIR, { recursive: true });
    if (MODE === 'frail') process.exit(3);
    send({ type: 'answer', id, answer: { kind: 'rejected', log: 'cannot write' } });
  },
  dropped: (id, allocations) => {
    if (existsSync(PID_FILE)) return done(id, allocations);
    writeFileSync(PID_FILE, '');
    process.exit(255);
  },
  chatty: (id, allocations) =>
    process.stderr.write(`first${'x'.repeat(1e6)}last`, () => done(id, allocations)),
};

let jobs = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const { type, id, job } = JSON.parse(line);
  if (type === 'job' && MODE === 'wedged' && existsSync(PID_FILE)) process.exit(3);
  if (type === 'job' && MODE === 'cold' && jobs++ === 0) await setTimeout(3000);
  if (type === 'job') BEHAVIOURS[job.dispatches?.[0].entryPoint ?? 'entry'](id, job.allocations ?? ['', '']);
  else {
    const device = MODE === 'fickle' ? `device ${process.pid}` : 'copier';
    const info = { device, driver: '1', api: 'none', software: true, languages: ['wgsl'] };
    send({ type: 'ready', version: 1, info, ...JSON.parse(GREETING ?? '{}') });
  }
}
