/**
 * Mesa's drivers and the pinned PoCL each link an LLVM, which may have one name. The second to be loaded then gets the
 * other's, so a worker loads only one of them, and asks another process which.
 */
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type BackendSpec, serves } from '../runner.ts';

/** Those of Rusticl and Clover. */
export function mesaAmong(icdFiles: readonly string[]): string[] {
  return icdFiles.filter((path) => /^(rusticl|mesa)/.test(basename(path)));
}

export async function hasDeviceFor(spec: BackendSpec, icdFiles: readonly string[]): Promise<boolean> {
  if (icdFiles.length === 0) return false;
  // Imported late, since it would slow the start of every worker.
  const { listDevices } = await import('../session.ts');
  const vendors = mkdtempSync(join(tmpdir(), 'gpuconform-icd-'));
  try {
    for (const path of icdFiles) copyFileSync(path, join(vendors, basename(path)));
    const devices = await listDevices({ id: spec.id, runner: 'opencl', env: { OCL_ICD_VENDORS: vendors } });
    return devices.some((device) => serves(device, spec));
  } finally {
    rmSync(vendors, { recursive: true });
  }
}
