import type { PromptSource, Prompts } from "../../ports/prompts.ts";

export class MemoryPrompts implements Prompts {
  readonly sources: PromptSource[] = [];
  parseYaml: Prompts["parseYaml"];
  lastMessage: Prompts["lastMessage"];

  list(): readonly PromptSource[] {
    return this.sources;
  }
}
