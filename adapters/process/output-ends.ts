const charactersAtEachEnd = 16_000_000;

/** Holds the start and the end of an output of any length, in bounded memory. */
export class OutputEnds {
  private start = "";
  private end = "";
  private dropped = 0;

  add(text: string): void {
    if (this.start.length < charactersAtEachEnd) this.start += text;
    else this.end += text;
    if (this.end.length < 2 * charactersAtEachEnd) return;
    this.dropped += this.end.length - charactersAtEachEnd;
    this.end = this.end.slice(-charactersAtEachEnd);
  }

  text(): string {
    return this.start + (this.dropped > 0 ? `\n[${this.dropped} characters left out]\n` : "") + this.end;
  }
}
