import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { buildCatalog, type Catalog } from "../../domain/tasks/catalog.ts";
import { emptyTaskFile, parseTaskFile, type TaskFile } from "../../domain/tasks/task-file.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { ConfigFile } from "../shared/config-file.ts";

/** The user's and the project's do-always.json. They are only ever read. */
export class TaskConfig {
  /** Whether `latest` has the built-in tasks only because a file could not be read. */
  usesStandIns = false;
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

  /** As of the last `load`, for callers that cannot wait. */
  get latest(): Catalog {
    return this.loaded ?? buildCatalog(emptyTaskFile, emptyTaskFile);
  }

  /** The catalog, and a notice for each file that had to be left out of it. */
  async load(): Promise<{ catalog: Catalog; notices: string[] }> {
    const [user, project] = await Promise.all([this.userFile.read(), this.readProjectFile()]);
    const usable = (file: TaskFile | Refusal | undefined): TaskFile =>
      !file || isRefusal(file) ? emptyTaskFile : file;
    this.loaded = buildCatalog(usable(user), usable(project));
    const isBroken = isRefusal(user) || (isRefusal(project) && this.project.isTrusted());
    this.usesStandIns = isBroken && this.latest.tasks[0]?.origin === "built-in";
    return {
      catalog: this.latest,
      notices: [user, project].filter(isRefusal).map(({ reason }) => `${reason} It is ignored until that changes.`),
    };
  }

  async describe(): Promise<string[][]> {
    const untrusted = [`${this.projectFile.path}: not read, as the project is not trusted`];
    return [await this.userFile.describe(), this.project.isTrusted() ? await this.projectFile.describe() : untrusted];
  }

  private async readProjectFile(): Promise<TaskFile | Refusal | undefined> {
    if (this.project.isTrusted()) return this.projectFile.read();
    const { path } = this.projectFile;
    return (await this.files.exists(path)) ? refuse(`${path} is in a project that is not trusted.`) : undefined;
  }
}
