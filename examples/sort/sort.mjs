// Sorts 1,024 keys with WebGPU, and captures the dispatches: node sort.mjs [FOLDER]
import { readFileSync } from 'node:fs';
import { capture } from 'gpuconform/capture';
import { create, globals } from 'webgpu';

const COUNT = 1024;
const TILE = 128;
const { STORAGE, UNIFORM, COPY_DST } = globals.GPUBufferUsage;

const gpu = create([]);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('no WebGPU adapter: see "Capture" in docs/production.md');
const device = await adapter.requestDevice();
const recording = capture(device);

const module = device.createShaderModule({
  code: readFileSync(new URL('sort.wgsl', import.meta.url), 'utf8'),
});
const keys = device.createBuffer({ size: 4 * COUNT, usage: STORAGE | COPY_DST });
const current = device.createBuffer({ size: 8, usage: UNIFORM | COPY_DST });
device.queue.writeBuffer(
  keys,
  0,
  Uint32Array.from({ length: COUNT }, (_, i) => (i * 7919) % 10_007),
);

function stepWith(entryPoint) {
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint } });
  const entries = [current, keys].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (run, gap) => {
    device.queue.writeBuffer(current, 0, Uint32Array.of(run, gap));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(COUNT / TILE);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}

const acrossTiles = stepWith('across_tiles');
const withinTiles = stepWith('within_tiles');
for (let run = 2; run <= COUNT; run *= 2) {
  let gap = run / 2;
  for (; gap >= TILE; gap /= 2) acrossTiles(run, gap);
  withinTiles(run, gap);
}

await recording.save(process.argv[2] ?? 'cases', 'sort');
device.destroy();
// Dawn keeps the process alive for as long as `gpu` is.
process.exit();
