import type { BackendInfo } from './schema.ts';

/**
 * Backends on two machines stand for each other if this is the same. A software device is its libraries:
 * its name only tells which processor it happens to run on.
 */
export function deviceKey({ id, device, driver, software, features, libraries, flags }: BackendInfo): string {
  // A loader takes its drivers in the order of a folder, which differs between machines.
  const sorted = libraries.map(({ name, version, sha256 }) => JSON.stringify([name, version, sha256])).sort();
  return JSON.stringify([id, software || device, driver, features, sorted, flags]);
}
