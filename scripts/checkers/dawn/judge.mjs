// Gives the verdict of Dawn, the WebGPU of Chrome, on WGSL texts, for `test_kit::dawn`.
// The input is the texts with a NUL after each. Among the warnings that Dawn prints, the output has a
// line for each text: `verdict:`, and then its first error if Dawn refuses it.
import process from 'node:process';
import { text } from 'node:stream/consumers';
import { create } from 'webgpu';

// Dawn ends when this is collected, so the module holds on to it. Its null device has every feature.
export const gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn has no adapter');
const device = await adapter.requestDevice({ requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features]) });

/** @type {string[]} */
const lines = [];
for (const code of (await text(process.stdin)).split('\0').slice(0, -1)) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  const error = await device.popErrorScope();
  const first = error?.message.split('\n').find(line => line.includes('error:')) ?? error?.message;
  lines.push(`\nverdict:${first?.replaceAll('\n', ' ') ?? ''}`);
}
process.stdout.write(`${lines.join('')}\n`, () => process.exit(0));
