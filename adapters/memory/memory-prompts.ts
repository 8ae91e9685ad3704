import type { PromptSource, Prompts } from "../../ports/prompts.ts";

export class MemoryPrompts implements Prompts {
  readonly sources: PromptSource[] = [];

  list(): readonly PromptSource[] {
    return this.sources;
  }
}
