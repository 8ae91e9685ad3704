import type { Warn } from "../../domain/config/fields.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { PromptFiles } from "../../domain/tasks/layer.ts";
import { formatPromptFile, parsePromptFile, parseSkillFile } from "../../domain/tasks/prompt-file.ts";
import type { Task } from "../../domain/tasks/task.ts";
import type { Clock } from "../../ports/clock.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { PromptSource, Prompts } from "../../ports/prompts.ts";
import type { Ui } from "../../ports/ui.ts";
import { ConfigFile } from "../shared/config-file.ts";

export type PromptFilesByOwner = Readonly<Record<PromptSource["origin"], PromptFiles>>;

/** About as many as are parsed within one frame. */
const filesPerBatch = 25;

/** The prompt templates and skills that the host has loaded, and the templates added since. */
export class PromptLibrary {
  private readonly opened = new Map<string, ConfigFile<Task>>();
  private readonly added: PromptSource[] = [];
  private last: { readonly count: number; readonly files: PromptFilesByOwner } | undefined;

  constructor(
    private readonly prompts: Prompts,
    private readonly project: Project,
    private readonly files: FileSystem,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  async read(): Promise<PromptFilesByOwner> {
    const listed = this.listed();
    // The host leaves out a template of the user's when the project has one of that name.
    const shadowed = listed.flatMap(({ kind, origin, name }) =>
      kind === "template" && origin === "project" ? this.userTemplate(name) : [],
    );
    const sources = [...shadowed, ...listed];
    const files = { user: await this.readOf("user", sources), project: await this.readOf("project", sources) };
    this.last = { count: listed.length, files };
    return files;
  }

  /** Parses the files a batch at a time, so that hundreds of them do not hold up the user's first keys. */
  async warmUp(): Promise<void> {
    const sources = this.listed().filter(({ kind }) => kind !== "command");
    for (const [index, source] of sources.entries()) {
      if (index > 0 && index % filesPerBatch === 0) await new Promise<void>((resolve) => this.clock.after(0, resolve));
      await this.open(source).read();
    }
  }

  /** What was read last, unless the host has loaded more since. */
  async recall(): Promise<PromptFilesByOwner> {
    return this.last?.count === this.listed().length ? this.last.files : this.read();
  }

  lastMessage(): string | undefined {
    return this.prompts.lastMessage?.();
  }

  /** Saves the prompt as a template of the user's. Returns its path. */
  async add(name: string, prompt: string | undefined): Promise<string | Refusal> {
    if (!prompt?.trim()) return refuse(`There is nothing to save. Use /do-always add ${name} -- <prompt>.`);
    const source = this.userTemplate(name);
    const isNew = await this.files
      .create(source.path, formatPromptFile(prompt))
      .catch((error: unknown) => refuse(`${source.path} could not be saved: ${messageOf(error)}`));
    if (isRefusal(isNew)) return isNew;
    if (!isNew) return refuse(`${source.path} exists already. Edit it, or choose another name.`);
    this.added.push(source);
    return source.path;
  }

  private listed(): PromptSource[] {
    return [...this.prompts.list(), ...this.added];
  }

  private userTemplate(name: string): PromptSource {
    const path = this.files.join(this.project.agentDir, "prompts", `${name}.md`);
    return { name, path, kind: "template", origin: "user" };
  }

  private async readOf(owner: PromptSource["origin"], sources: readonly PromptSource[]): Promise<PromptFiles> {
    const usable = { template: new Map<string, Task>(), skill: new Map<string, Task>() };
    const unusable = new Map<string, Refusal>();
    for (const source of sources.filter(({ origin }) => origin === owner)) {
      const { kind, name } = source;
      if (kind === "command") {
        unusable.set(name, refuse(`"/${name}" is a command, and only a prompt template or a skill can be named here.`));
        continue;
      }
      const task = await this.open(source).read();
      if (isRefusal(task)) unusable.set(name, task);
      else if (task) usable[kind].set(name, task);
    }
    return { templates: [...usable.template.values()], skills: [...usable.skill.values()], unusable };
  }

  private open(source: PromptSource): ConfigFile<Task> {
    const { path } = source;
    const file =
      this.opened.get(path) ??
      new ConfigFile(path, (text, warn) => this.parse(source, text, warn), this.files, this.ui);
    this.opened.set(path, file);
    return file;
  }

  private parse(source: PromptSource, text: string, warn: Warn): Task | Refusal {
    if (source.kind === "skill") return parseSkillFile(text, source, this.files.split(source.path).folder);
    const task = parsePromptFile(text, source, this.prompts.parseYaml?.bind(this.prompts) ?? JSON.parse, warn);
    if (isRefusal(task)) warn(`it is not a task, because ${task.reason}.`);
    return task;
  }
}
