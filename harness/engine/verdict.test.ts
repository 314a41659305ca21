import { expect, test } from 'vitest';
import { DRIVER_REFUSED } from './protocol.ts';
import { gistOf } from './verdict.ts';

const REFUSED = 'the translator refused the kernel';
const ABORTED = 'the translator was ended by SIGABRT';

test.each([
  [REFUSED, REFUSED],
  [`${REFUSED}\nk.wgsl:3:9: no register for 'x'\n  let x = 1;`, `no register for NAME; ${REFUSED}`],
  [`${REFUSED}\nversion 2\nerror: no register`, 'error: no register'],
  [`${REFUSED}\nTraceback (most recent call last):\n  File "a.py"\nKeyError: 'x'`, 'KeyError: NAME'],
  [`${REFUSED}\nno register`, `no register; ${REFUSED}`],
  [`${REFUSED}\nlet x = 1;\nno register`, REFUSED],
  [`${REFUSED}\n12:30:45 lowering main\nk.wgsl:1:1: warning: unused`, REFUSED],
  [`${REFUSED}\nline 7: cannot translate: let x = y;`, REFUSED],
  [`${REFUSED}\nTraceback\nException: no register`, 'Exception: no register'],
  [`${REFUSED}\nError:`, REFUSED],
  [`${REFUSED}\nError:\nk.wgsl:3:9: no register`, `no register; ${REFUSED}`],
  [`${REFUSED}\nTraceback\nNotImplementedError`, 'NotImplementedError'],
  [
    `${DRIVER_REFUSED}\nValidation Error\n\nCaused by:\n  In wgpuDeviceCreateShaderModule\n    unknown instruction 4095\nnoise`,
    `unknown instruction N; ${DRIVER_REFUSED}`,
  ],
  [`${ABORTED}\nversion 2 (7f3a9c1)`, ABORTED],
  [`${DRIVER_REFUSED}\nCL_INVALID_KERNEL_NAME`, `CL_INVALID_KERNEL_NAME; ${DRIVER_REFUSED}`],
])("the gist of a translator's %j is %j", (log, gist) => {
  expect(gistOf(log)).toBe(gist);
});
