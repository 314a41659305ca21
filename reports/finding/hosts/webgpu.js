function print(line) {
  console.log(line);
  globalThis.document?.querySelector('pre').append(`${line}\n`);
}

function load(type, view, offset) {
  const getters = { u8: 'getUint8', u32: 'getUint32', i32: 'getInt32', f32: 'getFloat32' };
  if (type !== 'f16') return view[getters[type]](offset, true);
  const bits = view.getUint16(offset, true);
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

async function openDevice() {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  const { vendor, architecture, device, description } = adapter.info;
  print(`Device: ${[vendor, architecture, device, description].filter(Boolean).join(', ') || 'not named'}`);
  if (!features.every((feature) => adapter.features.has(feature))) return undefined;
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (/^(max|min)(?!Subgroup)/.test(name)) requiredLimits[name] = adapter.limits[name];
  }
  return adapter.requestDevice({ requiredFeatures: features, requiredLimits });
}

/** What `work` gives, and the first error that it causes. */
async function checked(device, work) {
  const filters = ['out-of-memory', 'internal', 'validation'];
  for (const filter of filters) device.pushErrorScope(filter);
  const result = work();
  const error = (await Promise.all(filters.map(() => device.popErrorScope()))).find(Boolean);
  if (error) print(error.message);
  return [result, error];
}

/** The pipelines, unless one of them is refused. */
async function build(device, codes) {
  const [modules, invalidModule] = await checked(device, () =>
    codes.map((code) => device.createShaderModule({ code })),
  );
  if (invalidModule) {
    // Firefox gives the cause only here.
    for (const module of modules) {
      for (const { message } of (await module.getCompilationInfo?.())?.messages ?? [])
        if (!invalidModule.message.includes(message)) print(message);
    }
    return undefined;
  }
  const [built, invalidPipeline] = await checked(device, () =>
    pipelines.map(({ module, ...stage }) =>
      device.createComputePipeline({ layout: 'auto', compute: { module: modules[module], ...stage } }),
    ),
  );
  return invalidPipeline ? undefined : built;
}

/** Gives a buffer to read for each of the case's. */
function dispatch(device, built) {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const onDevice = buffers.map(({ size, words }) => {
    const buffer = device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
    return buffer;
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  dispatches.forEach(({ workgroups, groups }, i) => {
    pass.setPipeline(built[i]);
    groups.forEach((group, index) => {
      const entries = group.map(({ binding, buffer, offset, size }) => ({
        binding,
        resource: { buffer: onDevice[buffer], offset, size },
      }));
      const layout = built[i].getBindGroupLayout(index);
      pass.setBindGroup(index, device.createBindGroup({ layout, entries }));
    });
    pass.dispatchWorkgroups(...workgroups);
  });
  pass.end();
  const copies = onDevice.map((buffer) => {
    const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  return copies;
}

/** A refusal proves nothing if the same kernel with the rule unbroken is refused too. */
async function judgeRefusal(device) {
  const counts = control === null || (await build(device, [control]));
  return counts
    ? 'PASS: the invalid kernel was refused'
    : 'CANNOT RUN: the valid control kernel was refused too';
}

async function judge(device) {
  const built = await build(device, sources);
  if (invalid) return built ? 'FAIL: an invalid kernel was accepted' : judgeRefusal(device);
  const missing = extensions.filter((name) => !navigator.gpu.wgslLanguageFeatures?.has(name));
  if (!built && missing.length > 0) return `CANNOT RUN: this needs the WGSL extension ${missing.join(', ')}`;
  if (!built) return 'FAIL: a valid kernel was refused';
  const [copies, error] = await checked(device, () => dispatch(device, built));
  if (error) return 'FAIL: a call failed';
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  const views = copies.map((copy) => new DataView(copy.getMappedRange()));
  let wrong = 0;
  for (const [name, type, buffer, offset, isAllowed, allowed] of checks) {
    const actual = load(type, views[buffer], offset);
    if (!isAllowed(actual)) wrong++;
    print(`${isAllowed(actual) ? 'ok   ' : 'WRONG'} ${name}: actual ${actual}, allowed ${allowed}`);
  }
  return wrong > 0 ? 'FAIL: a value is wrong' : 'PASS: the fault does not show';
}

async function main() {
  const device = await openDevice();
  if (!device) return `CANNOT RUN: this needs WebGPU${features.map((name) => `, ${name}`).join('')}`;
  for (const [name, need] of Object.entries(limits)) {
    if (name.startsWith('max') ? device.limits[name] < need : device.limits[name] > need)
      return `CANNOT RUN: this needs a ${name} of ${need}`;
  }
  const lost = device.lost.then(({ message }) => `FAIL: the device was lost: ${message}`);
  const hung = new Promise((resolve) => setTimeout(resolve, 60_000, 'FAIL: no answer in 60 s'));
  return Promise.race([lost, hung, judge(device).catch((error) => `FAIL: ${error}`)]);
}

const verdict = await main();
print(verdict);
globalThis.process?.exit({ PASS: 0, FAIL: 1 }[verdict.slice(0, 4)] ?? 2);
