import { constants } from 'node:buffer';
import { ProtocolError } from './wire.ts';

const NEWLINE = 0x0a;

/** The lines of a stream, but for blank ones and an unfinished last one. Unlike `readline`, it has a bound. */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<string, void> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      const line = Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
      if (line.trim()) yield line;
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > constants.MAX_STRING_LENGTH) throw new ProtocolError('a line does not end');
  }
}
