/** FNV-1a. Seeds and stored digests rest on it, so it must never change. */
export function hash32(data: string | Uint8Array, start = 0x811c_9dc5): number {
  const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : data;
  let hash = start;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i]!, 0x0100_0193);
  return hash >>> 0;
}

/** A short name for some data, for telling results apart. */
export function digest(data: string | Uint8Array): string {
  return hash32(data).toString(16).padStart(8, '0');
}

/** The digest of a value as JSON. */
export function fingerprintOf(value: object): string {
  return digest(JSON.stringify(value));
}
