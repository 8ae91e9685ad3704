import {
  type Backup,
  backupsOf,
  maxBackups,
  newestBackupName,
  oldestBackupName,
  planFileName,
  projectFolderName,
  type SavedPlan,
  titleOf,
} from "../../domain/plans/names.ts";
import { messageOf } from "../../domain/refusal.ts";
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

  /** Newest first, from both storage places, so that a change of `planStorage` hides none. */
  async list(): Promise<SavedPlan[]> {
    const roots = Object.values(this.roots());
    const folders = new Set([...roots.map((root) => this.folderIn(root)), ...roots]);
    const listings = [...folders].map(async (folder) =>
      (await this.filesIn(folder)).flatMap(({ name, modifiedAt }) =>
        /\.md$/i.test(name) ? { path: this.files.join(folder, name), modifiedAt } : [],
      ),
    );
    const plans = (await Promise.all(listings)).flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
    return Promise.all(plans.map(({ path }) => this.describe(path)));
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

  /** False, and the file is left alone, if it no longer holds `before`: another process may have written it. */
  async replace(path: string, before: string | undefined, text: string): Promise<boolean> {
    await this.assertAllowed(path);
    const backup = before === undefined ? undefined : await this.addBackup(path, before);
    let isUntouched = false;
    const swap = (current: string | undefined): string | undefined => {
      isUntouched = current === before;
      return isUntouched ? text : undefined;
    };
    const dropBackup = async (): Promise<void> => {
      if (backup) await this.files.remove(backup);
    };
    await this.files.update(path, swap).catch((error: unknown) => dropBackup().then(() => Promise.reject(error)));
    await (isUntouched ? this.prune(path) : dropBackup());
    return isUntouched;
  }

  async backUp(path: string, text: string): Promise<void> {
    await this.assertAllowed(path);
    await this.addBackup(path, text);
    await this.prune(path);
  }

  /** Puts the newest backup back. What it replaces becomes the oldest, so that undoing again goes further back. */
  async undo(path: string): Promise<boolean> {
    const { folder, name } = this.files.split(path);
    const current = await this.read(path);
    const backups = await this.backups(path);
    const [newest, oldest] = [backups[0], backups.at(-1)];
    const restored = newest && (await this.read(this.files.join(folder, newest.name)));
    if (!newest || !oldest || restored === undefined) return false;
    const setAside = this.files.join(folder, oldestBackupName(name, oldest));
    await this.assertAllowed(setAside);
    if (current !== undefined) await this.files.write(setAside, current);
    await this.files.write(path, restored);
    await this.files.remove(this.files.join(folder, newest.name));
    return true;
  }

  async remove(path: string): Promise<void> {
    await this.assertAllowed(path);
    await this.files.remove(path);
    await this.prune(path, 0);
  }

  /** Returns the backup's path. */
  private async addBackup(path: string, text: string): Promise<string> {
    const { folder, name } = this.files.split(path);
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
    const { folder } = this.files.split(path);
    for (const { name } of (await this.backups(path)).slice(kept)) {
      await this.files.remove(this.files.join(folder, name));
    }
  }

  private async backups(path: string): Promise<Backup[]> {
    const { folder, name } = this.files.split(path);
    const names = (await this.filesIn(folder)).map((file) => file.name);
    return backupsOf(name, names);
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
