import { parseJsonc } from "../../domain/config/jsonc.ts";
import { type BuildRecord, buildRecordSchema } from "../../domain/plans/mirror.ts";
import { projectFolderName } from "../../domain/plans/names.ts";
import { isRefusal, messageOf } from "../../domain/refusal.ts";
import { fromStored, toStored } from "../../domain/stored.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";

/** What later sessions need to know of this project's builds, and the plan's file cannot hold. Nothing here rejects. */
export class BuildRecords {
  private readonly folder: string;
  private hasWarned = false;

  constructor(
    project: Project,
    private readonly files: FileSystem,
    private readonly ui: Ui,
  ) {
    this.folder = files.join(project.agentDir, "pi-cadence", "builds", projectFolderName(project.cwd));
  }

  async read(planPath: string | undefined): Promise<BuildRecord | undefined> {
    const record = planPath === undefined ? undefined : await this.load(this.fileOf(planPath));
    return record?.path === planPath ? record : undefined;
  }

  /** Newest first. */
  async newest(count = Number.POSITIVE_INFINITY, exceptOfPlan?: string): Promise<BuildRecord[]> {
    const listed = (await this.files.list(this.folder).catch(() => [])).toSorted((a, b) => b.modifiedAt - a.modifiedAt);
    const excepted = exceptOfPlan && this.fileOf(exceptOfPlan);
    const files = listed.map(({ name }) => this.files.join(this.folder, name)).filter((file) => file !== excepted);
    const records = await Promise.all(files.slice(0, count).map((file) => this.load(file)));
    return records.filter((record) => record !== undefined);
  }

  write(record: BuildRecord): Promise<void> {
    return this.warnIfFails(this.files.write(this.fileOf(record.path), JSON.stringify(toStored(record))));
  }

  /** Does nothing for a plan that was never built. */
  async change(planPath: string | undefined, changes: Partial<BuildRecord>): Promise<void> {
    const record = await this.read(planPath);
    if (record) await this.write({ ...record, ...changes });
  }

  remove(planPath: string): Promise<void> {
    return this.warnIfFails(this.files.remove(this.fileOf(planPath)));
  }

  private async load(file: string): Promise<BuildRecord | undefined> {
    const parsed = parseJsonc((await this.files.read(file).catch(() => undefined)) ?? "", () => undefined);
    return isRefusal(parsed) ? undefined : fromStored(buildRecordSchema, parsed.value);
  }

  private fileOf(planPath: string): string {
    return this.files.join(this.folder, `${fingerprint(planPath)}.json`);
  }

  private warnIfFails(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => {
      const consequence = "Another session will know only what the plan's file says.";
      if (!this.hasWarned)
        this.ui.notify(`${this.folder} cannot be written: ${messageOf(error)}. ${consequence}`, "warning");
      this.hasWarned = true;
    });
  }
}
