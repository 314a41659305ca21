import { expect, it } from 'vitest';
import { knownJob } from '../known-kernels.ts';
import { attempt } from '../native/attempt.ts';
import { CL, ClError } from './api.ts';
import { findDevices } from './devices.ts';
import { Execution } from './execution.ts';

const int = (value) => Buffer.from(Int32Array.of(value).buffer);
const fails = (status) => () => {
  throw new ClError('call', status);
};

/** The kind of answer from a driver whose calls succeed, but for `changes`. Its kernels take 256 invocations. */
function kindWith(changes, { invocations = 4, bytes = 16, version = '1.2', stack = 0 } = {}) {
  const calls = {
    deviceInfo: () => Buffer.from(`OpenCL C ${version} vendor\0`),
    buildInfo: () => Buffer.alloc(1),
    kernelInfo: (_kernel, _device, what) =>
      int({ [CL.KERNEL_WORK_GROUP_SIZE]: 256, [CL.KERNEL_PRIVATE_MEM_SIZE]: stack }[what] ?? 0),
    enqueueKernel: (...args) => args.at(-1).fill(1n),
    eventInfo: () => int(CL.COMPLETE),
    ...changes,
  };
  const cl = new Proxy(calls, { get: (known, name) => known[name] ?? (() => 1n) });
  const known = knownJob('opencl', '', [1, 2, 3, 4]);
  const job = {
    ...known,
    modules: [{ ...known.modules[0], options: ['-cl-std=CL1.2'] }],
    allocations: [known.allocations[0], new Uint8Array(bytes)],
    dispatches: [{ ...known.dispatches[0], workgroupSize: [invocations, 1, 1] }],
  };
  const open = { cl, device: 1n, info: { flags: [], limits: {} } };
  return attempt(job, (defer) => new Execution(open, defer).run(job)).kind;
}

const NO_ROOM_AT_LAUNCH = { waitForEvents: fails(-14), eventInfo: () => int(-4) };

it.each([
  ['a large launch that works', {}, { invocations: 512 }, 'done'],
  ['a large launch refused for its size', { enqueueKernel: fails(-54) }, { invocations: 512 }, 'unsupported'],
  [
    'a large launch refused for its arguments',
    { enqueueKernel: fails(-52) },
    { invocations: 512 },
    'rejected',
  ],
  ['a small launch refused for its size', { enqueueKernel: fails(-54) }, {}, 'rejected'],
  ['no room for a large stack', { enqueueKernel: fails(-6) }, { stack: 2 ** 14 + 4 }, 'unsupported'],
  ['no room for a small stack', { enqueueKernel: fails(-6) }, { stack: 2 ** 14 }, 'crash'],
  ['no room in a large job', { createBuffer: fails(-5) }, { bytes: 2 ** 21 }, 'unsupported'],
  ['no room in a small job', { createBuffer: fails(-6) }, {}, 'crash'],
  ['no allocation in a small job', { createBuffer: fails(-4) }, {}, 'crash'],
  ['no room at a large launch', NO_ROOM_AT_LAUNCH, { bytes: 2 ** 21 }, 'unsupported'],
  ['no room at the launch of a large stack', NO_ROOM_AT_LAUNCH, { stack: 2 ** 20 }, 'unsupported'],
  ['no room at a small launch', NO_ROOM_AT_LAUNCH, {}, 'crash'],
  ['a fault in the kernel', { waitForEvents: fails(-14), eventInfo: () => int(-5) }, {}, 'crash'],
  ['a fault that spoils the event', { waitForEvents: fails(-14), eventInfo: fails(-58) }, {}, 'crash'],
  ['a failed build', { buildProgram: fails(-11) }, {}, 'rejected'],
  ['a failed build on OpenCL C 1.1', { buildProgram: fails(-43) }, { version: '1.1' }, 'unsupported'],
])('answers %s', (_, changes, job, kind) => {
  expect(kindWith(changes, job)).toBe(kind);
});

it('lists a GPU before an accelerator, and OpenCL C 1.1 last', () => {
  const devices = [
    ['old GPU', CL.DEVICE_TYPE_GPU, '1.1'],
    ['accelerator', 8, '1.2'],
    ['GPU', CL.DEVICE_TYPE_GPU, '3.0'],
  ];
  const cl = {
    platformInfo: () => Buffer.from('platform'),
    getDevices(_platform, _type, _room, handles, count) {
      handles?.set([0n, 1n, 2n]);
      count?.fill(devices.length);
    },
    deviceInfo(handle, what) {
      const [name, type, version] = devices[handle];
      if (what === CL.DEVICE_TYPE) return int(type);
      return Buffer.from(what === CL.DEVICE_NAME ? name : `OpenCL C ${version}`);
    },
  };
  const names = findDevices({ cl, platforms: [1n] }).map(({ device }) => device);
  expect(names).toEqual(['GPU', 'accelerator', 'old GPU']);
});
