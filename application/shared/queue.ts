/** Does work one piece at a time, in the order in which it was asked for. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  add<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result.catch(() => undefined);
    return result;
  }

  /** Resolves when nothing is left, including what was added meanwhile. */
  async drained(): Promise<void> {
    for (let awaited: unknown; awaited !== this.last; await awaited) awaited = this.last;
  }
}
