// Dawn, with a fault planted in each kernel whose source matches FAULT_WHEN.
import { once } from 'node:events';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { create as createDawn, globals } from 'webgpu';

const { FAULT, FAULT_WHEN, FAULT_FROM, FAULT_TO, FAULT_ROOM_FOR_ONE } = process.env;

if (FAULT_ROOM_FOR_ONE) {
  // An abstract socket is a lock that goes with its process, however that ends.
  await once(createServer().listen(`\0${process.cwd()}`).unref(), 'listening').catch(() => {
    appendFileSync('turned-away', '.');
    throw new Error('the device has no room');
  });
}

const FAULTS = {
  rewrite: (code) => code.replace(new RegExp(FAULT_FROM, 'g'), FAULT_TO),
  kill: () => process.kill(process.pid, 'SIGKILL'),
  stall: () => {
    writeFileSync('stalled', String(process.pid));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  },
  'kill-once': (code) => {
    if (existsSync('killed')) return code;
    writeFileSync('killed', '');
    return FAULTS.kill();
  },
};

export function create(flags) {
  const { prototype } = globals.GPUDevice;
  const { createShaderModule } = prototype;
  prototype.createShaderModule = function (descriptor) {
    const { code } = descriptor;
    return createShaderModule.call(this, {
      ...descriptor,
      code: new RegExp(FAULT_WHEN).test(code) ? FAULTS[FAULT](code) : code,
    });
  };
  return createDawn(flags);
}
