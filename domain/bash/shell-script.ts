import { type ParsedScript, parse } from "unbash";

const maxOpenSubstitutions = 256;

/** A script that is parsed when a rule first needs its tree, and only then. */
export class ShellScript {
  private parsed: ParsedScript | undefined;

  constructor(readonly source: string) {}

  /** Throws for a script that would take the parser too long. */
  get tree(): ParsedScript {
    this.parsed ??= parse(withinNesting(this.source));
    return this.parsed;
  }
}

function withinNesting(source: string): string {
  let open = 0;
  for (const [mark] of source.matchAll(/[$<>]\(|\)/g)) {
    open = mark === ")" ? Math.max(0, open - 1) : open + 1;
    if (open > maxOpenSubstitutions) throw new Error("the script is nested too deeply");
  }
  return source;
}
