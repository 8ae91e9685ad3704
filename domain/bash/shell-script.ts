import { type ParsedScript, parse } from "unbash";

/** A script that is parsed when a rule first needs its tree, and only then. */
export class ShellScript {
  private parsed: ParsedScript | undefined;

  constructor(readonly source: string) {}

  get tree(): ParsedScript {
    this.parsed ??= parse(this.source);
    return this.parsed;
  }
}
