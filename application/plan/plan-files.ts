import {
  type Backup,
  backupsOf,
  bareName,
  maxBackups,
  newestBackupName,
  oldestBackupName,
  planFileName,
  projectFolderName,
  type SavedPlan,
  titleOf,
} from "../../domain/plans/names.ts";
import { isMarkdownName } from "../../domain/plans/paths.ts";
import { messageOf } from "../../domain/refusal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import type { Clock } from "../../ports/clock.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import { createUnique } from "../shared/new-file.ts";
import { foldersUpFrom, trustIn } from "../shared/project-trust.ts";
import type { PlanSettings } from "./plan-settings.ts";

/** The plans on disk, with their backups. Those in the project count only if it is trusted and they really lie in it. */
export class PlanFiles {
  constructor(
    private readonly settings: PlanSettings,
    private readonly project: Project,
    private readonly files: FileSystem,
    private readonly clock: Clock,
  ) {}

  /** Where a path that the user typed leads. */
  resolve(path: string): string {
    const { cwd, homeDir } = this.project;
    return this.files.join(
      cwd,
      path.replace(/^~(?=$|[/\\])/, () => homeDir),
    );
  }

  async read(path: string): Promise<string | undefined> {
    await this.assertAllowed(path);
    return this.files
      .read(path)
      .catch((error: unknown) => Promise.reject(new Error(`${path} cannot be read: ${messageOf(error)}`)));
  }

  /** `copy` stands in for a file that cannot be read. */
  async describe(path: string, copy?: () => string | undefined): Promise<SavedPlan> {
    const { name } = this.files.split(path);
    const text = await this.read(path).catch(() => undefined);
    return { path, name, title: titleOf(text ?? copy?.() ?? "", name) };
  }

  async list(): Promise<SavedPlan[]> {
    return Promise.all((await this.paths()).map((path) => this.describe(path)));
  }

  /** Newest first, from both storage places, so that a change of `planStorage` hides none. */
  async paths(): Promise<string[]> {
    const roots = Object.values(this.roots());
    const folders = new Set([...roots.map((root) => this.folderIn(root)), ...roots]);
    const listings = [...folders].map(async (folder) =>
      (await this.filesIn(folder)).flatMap(({ name, modifiedAt }) =>
        /\.md$/i.test(name) ? { path: this.files.join(folder, name), modifiedAt } : [],
      ),
    );
    const plans = (await Promise.all(listings)).flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
    return plans.map(({ path }) => path);
  }

  /** Returns the new file's path. */
  async create(text: string, title: string | undefined): Promise<string> {
    const { global, local } = this.roots();
    const wantsLocal = (await this.settings.read()).planStorage === "local";
    const shared = wantsLocal && !(await this.objectionTo(this.folderIn(local)));
    const folder = this.folderIn(shared ? local : global);
    const stamp = this.clock.utcStamp(this.clock.now());
    return createUnique(this.files, folder, (attempt) => planFileName(title, stamp, attempt), text, { shared });
  }

  /** To a Markdown file, or into a folder, with its backups. Returns the new path. It never overwrites. */
  async move(path: string, text: string, to: string): Promise<string> {
    const target = isMarkdownName(to) ? to : this.files.join(to, `${bareName(this.files.split(path).name)}.md`);
    await this.assertAllowed(target);
    if (!(await this.files.create(target, text, { shared: true }))) throw new Error(`${target} exists already`);
    for (const backup of (await this.backupTexts(path)).reverse()) await this.addBackup(target, backup);
    await this.remove(path);
    return target;
  }

  /** Makes no backup. False, and the file is left alone, if it no longer holds `before`. */
  async swap(path: string, before: string | undefined, text: string): Promise<boolean> {
    await this.assertAllowed(path);
    if (before === undefined) return this.files.create(path, text, { shared: this.isInProject(path) });
    let isUntouched = false;
    await this.files.update(path, (current) => {
      isUntouched = current === before;
      return isUntouched ? text : undefined;
    });
    return isUntouched;
  }

  /** False, and the file is left alone, if it no longer holds `before`: another process may have written it. */
  async replace(path: string, before: string | undefined, text: string): Promise<boolean> {
    await this.assertAllowed(path);
    const backup = before === undefined ? undefined : await this.addBackup(path, before);
    const dropBackup = async (): Promise<void> => {
      if (backup) await this.files.remove(backup);
    };
    const isUntouched = await this.swap(path, before, text).catch((error: unknown) =>
      dropBackup().then(() => Promise.reject(error)),
    );
    await (isUntouched ? this.prune(path) : dropBackup());
    return isUntouched;
  }

  async backUp(path: string, text: string): Promise<void> {
    await this.assertAllowed(path);
    await this.addBackup(path, text);
    await this.prune(path);
  }

  /** Newest first. */
  async backupTexts(path: string): Promise<string[]> {
    const { folder } = this.backupPlace(path);
    const texts = (await this.backups(path)).map(({ name }) => this.read(this.files.join(folder, name)));
    return (await Promise.all(texts)).filter((text) => text !== undefined);
  }

  /** Puts the newest backup back. False if there is none. */
  async undo(path: string): Promise<boolean> {
    await this.assertAllowed(path);
    const [newest] = await this.backups(path);
    const backup = newest && this.files.join(this.backupPlace(path).folder, newest.name);
    const text = backup && (await this.read(backup));
    if (!backup || text === undefined) return false;
    await this.restore(path, text);
    await this.files.remove(backup);
    return true;
  }

  /** What `text` replaces becomes the oldest backup, so that undoing again goes further back. */
  async restore(path: string, text: string): Promise<void> {
    const { folder, name } = this.backupPlace(path);
    const current = await this.read(path);
    const oldest = (await this.backups(path)).at(-1);
    if (current !== undefined && oldest) {
      const setAside = this.files.join(folder, oldestBackupName(name, oldest));
      await this.assertAllowed(setAside);
      await this.files.write(setAside, current);
    } else if (current !== undefined) await this.addBackup(path, current);
    if (!(await this.swap(path, current, text))) throw new Error(`${path} was edited meanwhile`);
  }

  async remove(path: string): Promise<void> {
    await this.assertAllowed(path);
    await this.files.remove(path);
    await this.prune(path, 0);
  }

  /** Returns the backup's path. */
  private async addBackup(path: string, text: string): Promise<string> {
    const { folder, name } = this.backupPlace(path);
    const [backups, now] = [await this.backups(path), this.clock.now()];
    // Another process, a folder or a link may have taken the name.
    return createUnique(
      this.files,
      folder,
      (attempt) => newestBackupName(name, backups, now + 1000 * (attempt - 1)),
      text,
    );
  }

  private async prune(path: string, kept = maxBackups): Promise<void> {
    const { folder } = this.backupPlace(path);
    for (const { name } of (await this.backups(path)).slice(kept)) {
      await this.files.remove(this.files.join(folder, name));
    }
  }

  private async backups(path: string): Promise<Backup[]> {
    const { folder, name } = this.backupPlace(path);
    const names = (await this.filesIn(folder)).map((file) => file.name);
    return backupsOf(name, names);
  }

  /** Beside the plan, unless that would leave them among the project's own files. */
  private backupPlace(path: string): ReturnType<FileSystem["split"]> {
    const { files, project } = this;
    const { folder, name } = files.split(path);
    const above = foldersUpFrom(folder, files);
    if (Object.values(this.roots()).some((root) => above.includes(root))) return { folder, name };
    return { folder: files.join(project.agentDir, "pi-cadence", "plan-backups", fingerprint(path)), name };
  }

  isInProject(path: string): boolean {
    const above = foldersUpFrom(path, this.files);
    return above.includes(this.files.join(this.project.cwd)) && !above.includes(this.roots().global);
  }

  private async filesIn(folder: string): ReturnType<FileSystem["list"]> {
    if (await this.objectionTo(folder)) return [];
    const listed = await this.files.list(folder);
    const objections = await Promise.all(listed.map(({ name }) => this.objectionTo(this.files.join(folder, name))));
    return listed.filter((_file, index) => !objections[index]);
  }

  private async assertAllowed(path: string): Promise<void> {
    const objection = await this.objectionTo(path);
    if (objection) throw new Error(`${path} is not used, because ${objection}`);
  }

  private async objectionTo(path: string): Promise<string | undefined> {
    const { files, project } = this;
    if (!foldersUpFrom(files.join(path), files).includes(this.roots().local)) return undefined;
    if ((await trustIn(project, files)) === "never") return "the project is not trusted";
    if (!files.realPath) return undefined;
    const staysInside = foldersUpFrom(await files.realPath(path), files).includes(await files.realPath(project.cwd));
    return staysInside ? undefined : "a link leads out of the project";
  }

  private roots(): Record<"global" | "local", string> {
    return {
      global: this.files.join(this.project.agentDir, "plans"),
      local: this.files.join(this.project.cwd, ".pi", "plans"),
    };
  }

  private folderIn(root: string): string {
    return this.files.join(root, projectFolderName(this.project.cwd));
  }
}
