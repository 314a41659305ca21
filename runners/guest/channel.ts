/** The worker's end of the link to a guest: a server on loopback, whose every path starts with a secret. */
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { arrayBuffer } from 'node:stream/consumers';
import { pack, unpack } from './frame.ts';
import type { Call, CallResult } from './guest.ts';

const PAGE = `<!doctype html><script type="module">
import { attend } from './runners/guest/guest.js';
attend(location.href);
</script>`;
const SCRIPT = /^(runners\/(\w+\/)?\w+|harness\/engine\/protocol)\.js$/;

export interface Channel {
  /** A browser opens this. Any other guest passes it to `attend`. */
  readonly address: string;
  /** One at a time. The first waits for the guest to arrive. */
  call(call: Call): Promise<CallResult>;
}

export async function openChannel(): Promise<Channel> {
  const root = `/${randomUUID()}/`;
  const posts = new EventEmitter<{ post: [CallResult, ServerResponse] }>();

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = request.url?.startsWith(root) ? request.url.slice(root.length) : undefined;
    if (path === '' && request.method === 'POST')
      return posts.emit('post', unpack(await arrayBuffer(request)), response);
    if (path === '') return response.setHeader('content-type', 'text/html').end(PAGE);
    if (!path || !SCRIPT.test(path)) return response.writeHead(404).end();
    const script = await readFile(new URL(`../../${path}`, import.meta.url));
    return response.setHeader('content-type', 'text/javascript').end(script);
  }

  const server = createServer((request, response) =>
    respond(request, response).catch(() => response.destroy()),
  );
  // A connection that timed out just as the guest reused it would lose a result.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  let latest = once(posts, 'post');
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`,
    async call(call) {
      const [, response] = await latest;
      latest = once(posts, 'post');
      response.end(new Uint8Array(await pack(call).arrayBuffer()));
      return (await latest)[0];
    },
  };
}
