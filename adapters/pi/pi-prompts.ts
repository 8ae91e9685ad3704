import type { PromptSource, Prompts } from "../../ports/prompts.ts";
import type { Host } from "./host.ts";

const kinds = { prompt: "template", skill: "skill", extension: "command" } as const;

export class PiPrompts implements Prompts {
  constructor(private readonly host: Host) {}

  list(): readonly PromptSource[] {
    if (!this.host.isOpen) return [];
    return this.host.pi.getCommands().map(({ name, source, sourceInfo: { path, scope } }) => ({
      name,
      kind: kinds[source],
      origin: scope === "project" ? "project" : "user",
      path,
    }));
  }
}
