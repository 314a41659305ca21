/** A runner's end of the protocol. */
import type { Readable, Writable } from 'node:stream';
import { type Answer, type Job, PROTOCOL_VERSION } from '../../harness/engine/protocol.ts';
import { type BackendSpec, BackendUnavailable, type Device, type Runner } from '../runner.ts';
import { linesOf } from './lines.ts';
import type { Reply, Request } from './messages.ts';
import { encodeMessage, ProtocolError } from './wire.ts';

/** Answers requests until they end. The request that opens the device may narrow `spec`. */
export async function serve(
  load: () => Promise<Runner>,
  spec: BackendSpec,
  requests: Readable,
  replies: Writable,
  decode: (line: string) => Request,
): Promise<void> {
  let device: Device | undefined;

  async function replyTo(request: Request): Promise<Reply> {
    if (request.type === 'job') {
      if (!device) throw new ProtocolError('a job came before "open"');
      return { type: 'answer', id: request.id, answer: await answerOf(device, request.job) };
    }
    if (device) throw new ProtocolError(`"${request.type}" came after "open"`);
    const runner = await load();
    const selected = { ...spec, ...request.select };
    if (request.type === 'list') {
      const found = await runner.devices(selected);
      const devices = found.map(({ device, driver, api, software }) => ({ device, driver, api, software }));
      return { type: 'devices', version: PROTOCOL_VERSION, devices };
    }
    device = await runner.open(selected);
    return { type: 'ready', version: PROTOCOL_VERSION, info: device.info, relay: runner.relay };
  }

  for await (const line of linesOf(requests)) {
    let reply: Reply;
    try {
      reply = await replyTo(decode(line));
    } catch (error) {
      reply = { type: 'unavailable', ...excuseFor(error) };
    }
    await new Promise((written) => replies.write(encodeMessage(reply), written));
  }
}

async function answerOf(device: Device, job: Job): Promise<Answer> {
  try {
    return await device.run(job);
  } catch (error) {
    return { kind: 'error', log: (error instanceof Error && error.stack) || String(error) };
  }
}

function excuseFor(error: unknown): { reason: string; remedy: string } {
  if (error instanceof BackendUnavailable) return { reason: error.reason, remedy: error.remedy };
  if (error instanceof ProtocolError) {
    return {
      reason: `bad request: ${error.message}`,
      remedy: 'Use the same release of gpuconform at both ends.',
    };
  }
  return { reason: String(error), remedy: "Check the backend's driver and its entry in the config." };
}
