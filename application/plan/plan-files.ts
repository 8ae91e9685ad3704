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
import type { PlanSettings } from "./plan-settings.ts";

/** The plans on disk, with their backups. */
export class PlanFiles {
  constructor(
    private readonly settings: PlanSettings,
    private readonly project: Project,
    private readonly files: FileSystem,
    private readonly clock: Clock,
  ) {}

  read(path: string): Promise<string | undefined> {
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
      (await this.files.list(folder)).flatMap(({ name, modifiedAt }) =>
        /\.md$/i.test(name) ? { path: this.files.join(folder, name), modifiedAt } : [],
      ),
    );
    const plans = (await Promise.all(listings)).flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
    return Promise.all(plans.map(({ path }) => this.describe(path)));
  }

  /** Returns the new file's path. */
  async create(text: string, title: string | undefined): Promise<string> {
    const folder = this.folderIn(this.roots()[(await this.settings.read()).planStorage]);
    const stamp = this.clock.utcStamp(this.clock.now());
    return createUnique(this.files, folder, (attempt) => planFileName(title, stamp, attempt), text);
  }

  /** False, and the file is left alone, if it no longer holds `before`: another process may have written it. */
  async replace(path: string, before: string | undefined, text: string): Promise<boolean> {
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
    await this.addBackup(path, text);
    await this.prune(path);
  }

  /** Puts the newest backup back. What it replaces becomes the oldest, so that undoing again goes further back. */
  async undo(path: string): Promise<boolean> {
    const { folder, name } = this.files.split(path);
    const backups = await this.backups(path);
    const [newest, oldest] = [backups[0], backups.at(-1)];
    const restored = newest && (await this.read(this.files.join(folder, newest.name)));
    if (!newest || !oldest || restored === undefined) return false;
    const current = await this.read(path);
    if (current !== undefined) await this.files.write(this.files.join(folder, oldestBackupName(name, oldest)), current);
    await this.files.write(path, restored);
    await this.files.remove(this.files.join(folder, newest.name));
    return true;
  }

  async remove(path: string): Promise<void> {
    await this.files.remove(path);
    await this.prune(path, 0);
  }

  /** Returns the backup's path. */
  private async addBackup(path: string, text: string): Promise<string> {
    const { folder, name } = this.files.split(path);
    const backup = this.files.join(folder, newestBackupName(name, await this.backups(path), this.clock.now()));
    // Another process may have taken the name.
    return (await this.files.create(backup, text)) ? backup : this.addBackup(path, text);
  }

  private async prune(path: string, kept = maxBackups): Promise<void> {
    const { folder } = this.files.split(path);
    for (const { name } of (await this.backups(path)).slice(kept)) {
      await this.files.remove(this.files.join(folder, name));
    }
  }

  private async backups(path: string): Promise<Backup[]> {
    const { folder, name } = this.files.split(path);
    const names = (await this.files.list(folder)).map((file) => file.name);
    return backupsOf(name, names);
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
