/** After so long, the piece in hand is not waited for by those who add others. */
const SLOW_MS = 60_000;

interface Piece {
  readonly done: Promise<void>;
  /** Resolves if it turns out to be slow. */
  readonly slow: Promise<void>;
}

/** Work that is done one piece at a time, in order. A piece that rejects takes those after it with it. */
export class Backlog {
  readonly #pieces: Piece[] = [];
  #done = 0;
  /** The milliseconds of the pieces that are done, and when the one in hand was begun. */
  #spent = 0;
  #since = 0;

  get length(): number {
    return this.#pieces.length;
  }

  /** The end of the piece in hand. */
  get next(): Promise<void> | undefined {
    return this.#pieces[0]?.done;
  }

  /** The end of the last piece. */
  get cleared(): Promise<void> | undefined {
    return this.#pieces.at(-1)?.done;
  }

  /** How long it will take to clear, at the pace so far. */
  get milliseconds(): number {
    return (this.length * (this.#spent + performance.now() - this.#since)) / (this.#done + 1);
  }

  /** `wait` ends when the piece is `done`, or as soon as one before it is slow. */
  add(work: () => Promise<void>): { readonly done: Promise<void>; readonly wait: Promise<void> } {
    if (this.length === 0) this.#since = performance.now();
    let markSlow: () => void;
    const slow = new Promise<void>((resolve) => {
      markSlow = resolve;
    });
    const done = Promise.resolve(this.cleared).then(async () => {
      const timer = setTimeout(markSlow, SLOW_MS);
      await work().finally(() => clearTimeout(timer));
      this.#spent += performance.now() - this.#since;
      this.#since = performance.now();
      this.#done++;
      this.#pieces.shift();
    });
    const wait = Promise.race([done, ...this.#pieces.map((before) => before.slow)]);
    this.#pieces.push({ done, slow });
    return { done, wait };
  }
}
