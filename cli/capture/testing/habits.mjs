// Takes a case of each habit, and prints them all as JSON.
import { capture } from 'gpuconform/capture';
import { create, globals } from 'webgpu';

const { STORAGE, UNIFORM, INDIRECT, COPY_SRC, COPY_DST, MAP_READ } = globals.GPUBufferUsage;
const gpu = create([]);
const device = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16'] });
const recording = capture(device);
device.pushErrorScope('validation');

function bufferOf(words = [0], usage = STORAGE | COPY_SRC) {
  const buffer = device.createBuffer({ size: 4 * words.length, usage: usage | COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

function descriptorOf(body, head = '', constants = {}) {
  const code = `${head} @group(0) @binding(0) var<storage, read_write> y: u32;
    @compute @workgroup_size(1) fn main() { ${body} }`;
  return { layout: 'auto', compute: { module: device.createShaderModule({ code }), constants } };
}
const pipelineOf = (body, head) => device.createComputePipeline(descriptorOf(body, head));

function commandsOf(pipeline, resources, launch = (pass) => pass.dispatchWorkgroups(1)) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  launch(pass);
  pass.end();
  return [encoder.finish()];
}
const run = (...args) => device.queue.submit(commandsOf(...args));

async function read(buffer) {
  const target = bufferOf([0], MAP_READ);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, target);
  device.queue.submit([encoder.finish()]);
  await target.mapAsync(globals.GPUMapMode.READ);
  return new Uint32Array(target.getMappedRange())[0];
}

const count = pipelineOf('y++;');
const addTwo = pipelineOf('add(&y);', 'fn add(p: ptr<storage, u32, read_write>) { *p += 2; }');
const HABITS = {
  reused(y) {
    run(pipelineOf('y = 7;'), [y]);
    run(pipelineOf('y = 9;'), [y]);
  },
  tiles(y) {
    const head = '@group(0) @binding(1) var<storage, read_write> z: array<u32>;';
    const z = device.createBuffer({ size: 33 * 2 ** 20, usage: STORAGE });
    for (const at of [0, 1, 2]) run(pipelineOf(`z[${at}] = y;`, head), [y, z]);
  },
  async copied(y) {
    run(count, [y]);
    await read(y);
    run(count, [y]);
    run(count, [y]);
  },
  inPlace(y) {
    run(count, [y]);
    run(pipelineOf('z = y;', '@group(0) @binding(1) var<storage, read_write> z: u32;'), [y, bufferOf()]);
    run(addTwo, [y]);
  },
  async constants() {
    const descriptor = descriptorOf('y = K;', 'override K: u32;');
    const built = [2, 3].map((value) => {
      descriptor.compute.constants.K = value;
      return device.createComputePipelineAsync(descriptor);
    });
    for (const pipeline of await Promise.all(built)) run(pipeline, [bufferOf()]);
  },
  async inherited(y) {
    const heir = Object.create;
    const entries = [{ binding: 0, visibility: globals.GPUShaderStage.COMPUTE, buffer: { type: 'storage' } }];
    const group = device.createBindGroupLayout(heir({ entries }));
    const layout = device.createPipelineLayout(heir({ bindGroupLayouts: [group] }));
    const compute = heir(descriptorOf('y = 4;').compute);
    const pipeline = await device.createComputePipelineAsync(heir({ layout, compute }));
    const resource = device.createBuffer(y);
    run(pipeline, [y], (pass) => {
      pass.setBindGroup(
        0,
        device.createBindGroup(heir({ layout: group, entries: [{ binding: 0, resource }] })),
      );
      pass.dispatchWorkgroups(1);
    });
  },
  tooMany(y) {
    const counts = bufferOf([device.limits.maxComputeWorkgroupsPerDimension + 1, 1, 1], INDIRECT);
    run(addTwo, [y], (pass) => pass.dispatchWorkgroupsIndirect(counts, 0));
    run(count, [y]);
  },
  twice(y) {
    const commands = commandsOf(count, [y]);
    device.queue.submit(commands);
    device.queue.submit(commands);
  },
  halves(y) {
    const head = 'enable f16; @group(0) @binding(1) var<uniform> p: vec3h;';
    run(pipelineOf('y = u32(p.z);', head), [y, { buffer: bufferOf([0x3c003c00, 0x4000], UNIFORM), size: 6 }]);
  },
  refused(y) {
    const commands = commandsOf(count, [y]);
    y.destroy();
    device.queue.submit(commands);
  },
  immediates(y) {
    run(pipelineOf('y += k;', 'var<immediate> k: u32;'), [y], (pass) => {
      const data = Uint32Array.of(1, 5);
      pass.setImmediates(0, data, 1);
      data[1] = 6;
      pass.dispatchWorkgroups(1);
      pass.dispatchWorkgroups(1);
      pass.setImmediates(0, data.buffer, 4, 4);
      pass.dispatchWorkgroups(1);
    });
    return read(y);
  },
  destroyed(y) {
    run(count, [y]);
    device.destroy();
  },
};

const taken = {};
for (const [name, habit] of Object.entries(HABITS)) {
  const result = await habit(bufferOf());
  taken[name] = await recording.take(name).then(
    ({ files, skipped }) => ({
      files: Object.fromEntries(files),
      skipped,
    }),
    ({ message }) => ({ error: message, result }),
  );
}
process.stdout.write(JSON.stringify(taken), () => process.exit());
