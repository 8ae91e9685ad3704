import { parseFrontmatter } from "@mariozechner/pi-coding-agent";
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

  parseYaml(yaml: string): unknown {
    return parseFrontmatter(`---\n${yaml}\n---`).frontmatter;
  }

  lastMessage(): string | undefined {
    const content = this.host.context.sessionManager
      .getBranch()
      .flatMap((entry) => (entry.type === "message" && entry.message.role === "user" ? [entry.message.content] : []))
      .at(-1);
    return typeof content === "object"
      ? content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n")
      : content;
  }
}
