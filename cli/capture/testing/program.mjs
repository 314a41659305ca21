// Dynamic offsets, an indirect dispatch, a copy between passes, and a kernel that cannot be saved.
import assert from 'node:assert';
import { capture } from 'gpuconform/capture';
import { create, globals } from 'webgpu';

const { STORAGE, UNIFORM, INDIRECT, COPY_SRC, COPY_DST, MAP_READ } = globals.GPUBufferUsage;
const gpu = create([]);
const device = await (await gpu.requestAdapter()).requestDevice();
const recording = capture(device);
const second = capture(device);

function bufferOf(usage, words) {
  const buffer = device.createBuffer({ size: 4 * words.length, usage: usage | COPY_DST });
  assert.equal(buffer.usage, usage | COPY_DST);
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

const code = `override BIAS: u32;
  @group(0) @binding(0) var<uniform> factor: u32;
  @group(0) @binding(1) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] = data[id.x] * factor + BIAS; }`;
const visibility = globals.GPUShaderStage.COMPUTE;
const layout = device.createBindGroupLayout({
  entries: [
    { binding: 0, visibility, buffer: { hasDynamicOffset: true } },
    { binding: 1, visibility, buffer: { type: 'storage' } },
  ],
});
const scale = await device.createComputePipelineAsync({
  layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
  compute: { module: device.createShaderModule({ code }), constants: { BIAS: 1 } },
});
const texturedCode = `@group(0) @binding(0) var t: texture_2d<f32>;
  @compute @workgroup_size(1) fn main() { _ = textureDimensions(t); }`;
const textured = device.createComputePipeline({
  layout: 'auto',
  compute: { module: device.createShaderModule({ code: texturedCode }) },
});
const texture = device.createTexture({
  size: [1],
  format: 'r8unorm',
  usage: globals.GPUTextureUsage.TEXTURE_BINDING,
});
const textureGroup = device.createBindGroup({
  layout: textured.getBindGroupLayout(0),
  entries: [{ binding: 0, resource: texture.createView() }],
});
const factors = bufferOf(UNIFORM, new Array(65).fill(2).with(64, 3));
const data = bufferOf(STORAGE | COPY_SRC, [1, 2]);
const entries = [{ buffer: factors, size: 4 }, { buffer: data }].map((resource, binding) => ({
  binding,
  resource,
}));
const group = device.createBindGroup({ layout, entries });

const encoder = device.createCommandEncoder();
let pass = encoder.beginComputePass();
pass.setPipeline(scale);
pass.setBindGroup(0, group, [0]);
pass.dispatchWorkgroups(2.5);
pass.setBindGroup(
  0,
  device.createBindGroup({ layout: scale.getBindGroupLayout(0), entries }),
  Uint32Array.of(7, 256),
  1,
  1,
);
pass.dispatchWorkgroupsIndirect(bufferOf(INDIRECT, [1, 1, 1]), 0);
pass.end();
encoder.copyBufferToBuffer(bufferOf(COPY_SRC, [100]), 0, data, 4, 4);
pass = encoder.beginComputePass();
pass.setPipeline(textured);
pass.setBindGroup(0, textureGroup);
pass.dispatchWorkgroups(1);
pass.setPipeline(scale);
pass.setBindGroup(0, group, [0]);
pass.dispatchWorkgroups(2);
pass.end();
const result = bufferOf(MAP_READ, [0, 0]);
encoder.copyBufferToBuffer(data, 0, result, 0, 8);
device.queue.submit([encoder.finish()]);

const { files, skipped } = await recording.save(process.argv[2], 'program');
assert.deepEqual((await second.take('program')).files, files);
await result.mapAsync(globals.GPUMapMode.READ);
console.log(JSON.stringify({ skipped, result: [...new Uint32Array(result.getMappedRange())] }));
process.exit();
