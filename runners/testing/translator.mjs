// A translator to OpenCL C, on standard streams: our own lowering, with a fault for each marker in the kernel.
import { text } from 'node:stream/consumers';
import { lower } from '../../dist/harness/lower/lower.js';
import { compile } from '../../dist/harness/wgsl/compile.js';
import { specialize } from '../../dist/harness/wgsl/specialize.js';

const source = await text(process.stdin);
const FAULTS = {
  none: (code) => code,
  wrong: (code) => code.replace('1000', '1001'),
  stray: (code) => code.replace(/\}\s*$/, 'dst[5] = 7; }'),
  garbage: () => 'not OpenCL C',
  silent: () => '',
  refuse: () => {
    console.error('no idea');
    process.exit(1);
  },
  die: () => process.kill(process.pid, 'SIGKILL'),
};
const fault = FAULTS[/fault: (\w+)/.exec(source)?.[1] ?? 'none'];
process.stdout.write(fault(lower(specialize(compile(source)), 'opencl', 'my_kernel').source));
