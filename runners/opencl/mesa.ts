/**
 * Mesa's drivers and the pinned PoCL each link an LLVM, which may have one name. The second to be loaded then gets the
 * other's, so a worker loads only one of them, and asks another process which.
 */
import { basename } from 'node:path';
import { type BackendSpec, serves } from '../runner.ts';
import { withVendors } from './vendors.ts';

/** Those of Rusticl and Clover. */
export function mesaAmong(icdFiles: readonly string[]): string[] {
  return icdFiles.filter((path) => /^(rusticl|mesa)/.test(basename(path)));
}

export async function hasDeviceFor(spec: BackendSpec, icdFiles: readonly string[]): Promise<boolean> {
  if (icdFiles.length === 0) return false;
  // Imported late, since it would slow the start of every worker.
  const { listDevices } = await import('../session.ts');
  const devices = await withVendors(icdFiles, [], (OCL_ICD_VENDORS) =>
    listDevices({ id: spec.id, runner: 'opencl', env: { OCL_ICD_VENDORS } }),
  );
  return devices.some((device) => serves(device, spec));
}
