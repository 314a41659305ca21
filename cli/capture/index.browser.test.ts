import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { createTrial } from '../../harness/engine/trial.ts';
import { wordsOf } from '../../harness/reference/testing/kernels.ts';
import { withChromium } from '../../reports/testing/browser.ts';
import { loadCase } from '../library/cases.ts';
import { ROOT, workspace } from '../testing/command.ts';

const KERNEL = `@group(0) @binding(0) var<storage, read_write> y: array<u32>;
@compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] = 2 * y[id.x] + 1; }`;

const PROGRAM = `import { capture } from 'gpuconform/capture';
globalThis.program = async (code) => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const recording = capture(device);
  const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.STORAGE, mappedAtCreation: true });
  new Uint32Array(buffer.getMappedRange()).set([1, 10]);
  buffer.unmap();
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const entries = [{ binding: 0, resource: { buffer } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const refusal = await recording.save('cases', 'page').catch(({ message }) => message);
  const { files, skipped } = await recording.take('page');
  return { files: Object.fromEntries(files), skipped, refusal };
};`;

const open = withChromium(['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']);

test('it bundles for a browser with no settings, and captures a page', async () => {
  const { outputFiles } = await build({
    stdin: { contents: PROGRAM, resolveDir: ROOT },
    bundle: true,
    write: false,
  });
  const { folder } = workspace({ 'index.html': `<main>page</main><script>${outputFiles[0].text}</script>` });
  const page = await open(join(folder, 'index.html'));
  const { files, skipped, refusal } = await page.evaluate((code) => globalThis.program(code), KERNEL);
  expect(refusal).toMatch(/in a browser, use take/);
  const { prediction } = createTrial(loadCase(join(workspace(files).folder, 'page.json')));
  // One buffer: the second dispatch found on the device what the first had left.
  expect([prediction().nominal.map(wordsOf), skipped]).toEqual([[[7, 43]], []]);
});
