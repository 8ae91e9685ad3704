import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { buildCatalog, type Catalog } from "../../domain/tasks/catalog.ts";
import type { Takeover } from "../../domain/tasks/takeovers.ts";
import { emptyTaskFile, parseTaskFile, type TaskFile } from "../../domain/tasks/task-file.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { ConfigFile } from "../shared/config-file.ts";
import { type Trust, trustIn } from "../shared/project-trust.ts";
import { ApprovalFile } from "./approval-file.ts";
import type { PromptFilesByOwner } from "./prompt-library.ts";

export interface Loaded {
  readonly catalog: Catalog;
  /** One for each file that had to be left out. */
  readonly notices: readonly string[];
  /** Whether the built-in tasks are there only because a file could not be read. */
  readonly usesStandIns: boolean;
}

/** The user's and the project's do-always.json. They are only ever read. */
export class TaskConfig {
  private loaded: Catalog | undefined;
  private readonly userFile: ConfigFile<TaskFile>;
  private readonly projectFile: ConfigFile<TaskFile>;

  constructor(
    private readonly project: Project,
    private readonly files: FileSystem,
    ui: Pick<Ui, "notify">,
  ) {
    const open = (origin: "user" | "project", ...folder: string[]): ConfigFile<TaskFile> =>
      new ConfigFile(
        files.join(...folder, "do-always.json"),
        (text, warn) => parseTaskFile(text, origin, warn),
        files,
        ui,
      );
    this.userFile = open("user", project.agentDir);
    this.projectFile = open("project", project.cwd, ".pi");
  }

  /** The settings as of the last `load`, for callers that cannot wait. */
  get latest(): Catalog {
    return this.loaded ?? buildCatalog(emptyTaskFile, emptyTaskFile);
  }

  /** Without prompt files the catalog lacks their tasks, and is good for its settings. */
  async load(prompts?: PromptFilesByOwner): Promise<Loaded> {
    const trust = await trustIn(this.project, this.files);
    const [user, project] = await Promise.all([this.userFile.read(), this.readProjectFile(trust)]);
    const usable = (file: TaskFile | Refusal | undefined): TaskFile =>
      !file || isRefusal(file) ? emptyTaskFile : file;
    const catalog = buildCatalog(
      { ...usable(user), ...prompts?.user },
      trust === "never" ? emptyTaskFile : { ...usable(project), ...prompts?.project },
      await this.approvals(trust),
    );
    this.loaded = catalog;
    const isBroken = isRefusal(user) || (isRefusal(project) && trust !== "never");
    return {
      catalog,
      notices: [user, project].filter(isRefusal).map(({ reason }) => `${reason} It is ignored until that changes.`),
      usesStandIns: isBroken && !catalog.builtIns && catalog.tasks.some(({ origin }) => origin === "built-in"),
    };
  }

  async describe(): Promise<string[][]> {
    const isTrusted = (await trustIn(this.project, this.files)) !== "never";
    const untrusted = [`${this.projectFile.path}: not read, as the project is not trusted`];
    return [await this.userFile.describe(), isTrusted ? await this.projectFile.describe() : untrusted];
  }

  /** If the approvals cannot be read there are none. Trying to give one says why. */
  private async approvals(trust: Trust): Promise<(takeover: Takeover) => boolean> {
    if (trust === "always") return () => true;
    return new ApprovalFile(this.project, this.files).read().catch(() => () => false);
  }

  private async readProjectFile(trust: Trust): Promise<TaskFile | Refusal | undefined> {
    if (trust !== "never") return this.projectFile.read();
    const { path } = this.projectFile;
    const cause = this.project.isTrusted()
      ? ': your "defaultProjectTrust" is "never", and /trust has not saved it'
      : "";
    return (await this.files.exists(path)) ? refuse(`${path} is in a project that is not trusted${cause}.`) : undefined;
  }
}
