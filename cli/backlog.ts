/** Work that is done one piece at a time, in order. A piece that rejects takes those after it with it. */
export class Backlog {
  readonly #pieces: Promise<void>[] = [];
  #done = 0;
  /** The milliseconds of the pieces that are done, and when the one in hand was begun. */
  #spent = 0;
  #since = 0;

  /** The end of the piece in hand. */
  get next(): Promise<void> | undefined {
    return this.#pieces[0];
  }

  /** How long it will take to clear, at the pace so far. */
  get milliseconds(): number {
    return (this.#pieces.length * (this.#spent + performance.now() - this.#since)) / (this.#done + 1);
  }

  add(work: () => Promise<void>): Promise<void> {
    if (this.#pieces.length === 0) this.#since = performance.now();
    const piece = Promise.resolve(this.#pieces.at(-1)).then(async () => {
      await work();
      this.#spent += performance.now() - this.#since;
      this.#since = performance.now();
      this.#done++;
      this.#pieces.shift();
    });
    this.#pieces.push(piece);
    return piece;
  }
}
