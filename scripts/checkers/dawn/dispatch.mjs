// Runs WGSL compute shaders on Dawn, the WebGPU of Chrome, for `conformance::run`.
// `conformance/src/run/worker.rs` describes the requests and the answers.
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { create, globals } from 'webgpu';

/**
 * @typedef {{ kind: GPUBufferBindingType, index: number, words: number[], is_result: boolean }} Given
 * @typedef {{ path: string, entry: string, workgroups: [number, number, number], buffers: Given[] }} Dispatch
 */

/**
 * @param {GPUDevice} device
 * @param {Given} given
 * @returns {GPUBuffer}
 */
function upload(device, { words }) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: 4 * words.length, usage });
  device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
  return buffer;
}

/**
 * @param {GPUDevice} device
 * @param {Dispatch} dispatch
 * @returns {Promise<string>} the answer
 */
async function run(device, { path, entry, workgroups, buffers }) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: readFileSync(path, 'utf8') });
  const layout = device.createBindGroupLayout({
    entries: buffers.map(({ index, kind }) => ({ binding: index, visibility: GPUShaderStage.COMPUTE, buffer: { type: kind } })),
  });
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module, entryPoint: entry },
  });
  const uploaded = buffers.map(given => upload(device, given));
  const entries = buffers.map(({ index }, at) => ({ binding: index, resource: { buffer: uploaded[at] } }));
  const result = uploaded[buffers.findIndex(given => given.is_result)];
  const copy = device.createBuffer({ size: result.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
  pass.dispatchWorkgroups(...workgroups);
  pass.end();
  encoder.copyBufferToBuffer(result, 0, copy, 0, result.size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  await copy.mapAsync(GPUMapMode.READ);
  const answer = error ? `refused ${error.message}` : `ran ${new Uint32Array(copy.getMappedRange()).join(' ')}`;
  for (const buffer of [...uploaded, copy]) buffer.destroy();
  return answer.replaceAll('\n', ' ');
}

Object.assign(globalThis, globals);
// Dawn ends when this is collected, so the module holds on to it.
export const gpu = create(['backend=vulkan']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn has no adapter; is lavapipe set up?');
const device = await adapter.requestDevice({ requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features]) });
// Any other error ends the process, which fails the request.
device.addEventListener('uncapturederror', ({ error }) => {
  process.stderr.write(error.message);
  process.exit(1);
});
for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${await run(device, JSON.parse(line))}\n`);
}
process.exit(0);
