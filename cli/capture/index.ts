/**
 * `gpuconform/capture`: saves the compute dispatches of a WebGPU program as a case file.
 * @module
 */
import { type FileSet, saveCase } from '../../harness/results/save-case.ts';
import { assemble } from './assemble.ts';
import { Recorder } from './recorder.ts';

export interface CaptureOptions {
  /** The most device memory for copies of buffers, of which each dispatch takes two. By default 1 GiB. */
  readonly maxBytes?: number;
}

export interface Captured {
  /** `NAME.json`, and the files that it names. */
  readonly files: FileSet;
  /** Why some dispatches are not in the case, such as a kernel with a texture, or some results are not judged. */
  readonly skipped: readonly string[];
}

export interface Capture {
  /** Compute passes that begin while this is false are left alone. It starts as true. */
  active: boolean;
  /**
   * One case of the dispatches that were submitted since the last was taken.
   * @throws if there is none that can be saved.
   */
  take(name: string): Promise<Captured>;
  /** Takes a case and writes it to a folder. It needs a file system, so in a browser use `take`. */
  save(folder: string, name: string): Promise<Captured>;
}

/** Call it before the program creates anything on the device, which the program then uses as usual. */
export function capture(device: GPUDevice, { maxBytes = 2 ** 30 }: CaptureOptions = {}): Capture {
  const recorder = new Recorder(device, maxBytes);
  const take = async (name: string): Promise<Captured> => {
    // After a refused submit, Deno has yet to write the receipts that tell of it.
    device.queue.submit([]);
    const recorded = recorder.submitted.splice(0);
    const problems = [...recorder.problems];
    recorder.problems.clear();
    recorder.room = maxBytes;
    const { subject, skipped } = await assemble(
      name,
      recorded,
      device.limits.maxComputeWorkgroupsPerDimension,
    );
    const reasons = [...problems, ...skipped];
    if (subject.dispatches.length === 0)
      throw new Error(['no compute dispatch was captured', ...reasons].join('\n'));
    // A file `step-2.wgsl` of the case `step` would be replaced by that of the case `step-2`.
    return { files: saveCase(subject, name, '~'), skipped: reasons };
  };
  return {
    get active() {
      return recorder.active;
    },
    set active(active) {
      recorder.active = active;
    },
    take,
    async save(folder, name) {
      // A bundler for the browser would refuse an import of it.
      const fs = globalThis.process?.getBuiltinModule?.('node:fs/promises');
      if (!fs) throw new Error('save() needs a file system; in a browser, use take()');
      const captured = await take(name);
      await fs.mkdir(folder, { recursive: true });
      for (const [file, data] of captured.files) await fs.writeFile(`${folder}/${file}`, data);
      return captured;
    },
  };
}
