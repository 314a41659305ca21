/** How many characters are kept of each end of a log. A cause comes first, and a panic last. */
const KEPT = 8000;

/** What a process printed, in bounded memory. */
export class Log {
  #head = '';
  #tail = '';
  #dropped = 0;

  append(text: string): void {
    const room = KEPT - this.#head.length;
    this.#head += text.slice(0, room);
    const tail = this.#tail + text.slice(room);
    this.#dropped += Math.max(0, tail.length - KEPT);
    this.#tail = tail.slice(-KEPT);
  }

  /** Everything since the last call. */
  take(): string {
    const gap = this.#dropped > 0 ? `\n[${this.#dropped} characters left out]\n` : '';
    const text = this.#head + gap + this.#tail;
    [this.#head, this.#tail, this.#dropped] = ['', '', 0];
    return text.trim();
  }
}

export function bounded(text = ''): string {
  const log = new Log();
  log.append(text);
  return log.take();
}

/** Without the thread's id and the frames' addresses, a Rust panic reads the same in every process. */
export function repeatable(log: string): string {
  return log
    .replace(/^(thread '[^'\n]*') \(\d+\)(?= panicked at | has overflowed )/gm, '$1')
    .replace(/^( *\d+:) +0x[\da-f]+(?: - (.*))?$/gm, (_, frame, name = '<unknown>') => `${frame} ${name}`);
}
