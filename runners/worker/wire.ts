/** Messages as they are on the wire: one JSON object a line, with bytes in base64. See docs/protocol.md. */
import type { Reply, Request } from './messages.ts';

/** A message that the protocol does not allow. */
export class ProtocolError extends Error {}

export function encodeMessage(message: Request | Reply): string {
  return `${JSON.stringify(inBase64(message))}\n`;
}

/** Not a replacer, which would see a Buffer only after its `toJSON` had spelled out every byte. */
function inBase64(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array)
    return Buffer.from(value.buffer, value.byteOffset, value.length).toString('base64');
  if (Array.isArray(value)) return value.map(inBase64);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inBase64(member)]));
}

/** A copy, because a pooled Buffer may start at any offset. */
const bytesOf = (base64: string): Uint8Array => new Uint8Array(Buffer.from(base64, 'base64'));

/** A request from a worker's own parent. Loading the schemas would be a quarter of the worker's start. */
export function decodeTrusted(line: string): Request {
  return JSON.parse(line, (key, value) => {
    if (key === 'allocations' && Array.isArray(value)) return value.map(bytesOf);
    return key === 'bytes' && typeof value === 'string' ? bytesOf(value) : value;
  });
}
