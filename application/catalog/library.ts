import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import { argumentPattern } from "../../domain/tasks/arguments.ts";
import { reachable } from "../../domain/tasks/completion.ts";
import { whyNotAdded } from "../../domain/tasks/new-name.ts";
import type { PromptLibrary } from "./prompt-library.ts";
import type { Loaded, TaskConfig } from "./task-config.ts";

/** Every task there is: those of the JSON files together with the prompt files. */
export class Library {
  constructor(
    private readonly config: TaskConfig,
    private readonly prompts: PromptLibrary,
  ) {}

  /** As the files are now. What is run comes from here. */
  async load(): Promise<Loaded> {
    return this.config.load(await this.prompts.read());
  }

  /** For just after launch, when nobody waits for it. */
  async loadInBackground(): Promise<Loaded> {
    await this.prompts.warmUp();
    return this.load();
  }

  /** For a view that must open at once: prompt files that were read before are not read again. */
  async glance(): Promise<Loaded> {
    return this.config.load(await this.prompts.recall());
  }

  /** /do-always add. Returns what to tell the user. */
  async add(name: string, prompt: string | undefined): Promise<string | Refusal> {
    const { catalog } = await this.load();
    const message = prompt === undefined ? this.prompts.lastMessage() : undefined;
    const path = whyNotAdded(name, catalog) ?? (await this.prompts.add(name, prompt ?? message));
    if (isRefusal(path)) return path;
    const saved = `Saved ${path}. Run it with /do-always ${reachable(name)}.`;
    // A message was not written as a template, so its `$1` is more likely awk's, or a price.
    const [placeholder] = argumentPattern.exec(message ?? "") ?? [];
    return placeholder
      ? `${saved} Its "${placeholder}" will be replaced by arguments. Edit the file if that is not meant.`
      : saved;
  }
}
