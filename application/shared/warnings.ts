import type { Ui } from "../../ports/ui.ts";

/** The warnings about a file that is read again and again. Each is shown once, until it has been mended. */
export class Warnings {
  latest: readonly string[] = [];

  constructor(private readonly ui: Ui) {}

  replace(warnings: readonly string[]): void {
    for (const warning of warnings) if (!this.latest.includes(warning)) this.ui.notify(warning, "warning");
    this.latest = warnings;
  }
}

/** Gives a function that shows each warning only the first time. */
export function warnerOnce(ui: Pick<Ui, "notify">): (warning: string) => void {
  const shown = new Set<string>();
  return (warning) => {
    if (!shown.has(warning)) ui.notify(warning, "warning");
    shown.add(warning);
  };
}
