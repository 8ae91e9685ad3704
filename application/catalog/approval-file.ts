import { isObject } from "../../domain/is-object.ts";
import type { Takeover } from "../../domain/tasks/takeovers.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import { JsonFile } from "../shared/json-file.ts";

/** A check's command, or a takeover. Their shapes differ, so that allowing one never allows the other. */
export type Approval = string | Takeover;

/** What the user has allowed in each project. It is kept outside them all. */
export class ApprovalFile {
  private readonly file: JsonFile;

  constructor(
    private readonly project: Project,
    files: FileSystem,
  ) {
    this.file = new JsonFile(files.join(project.agentDir, "pi-cadence", "approved-checks.json"), files);
  }

  /** Gives a test of whether something is approved in this project. */
  async read(): Promise<(approval: Approval) => boolean> {
    const approved = this.listIn(await this.file.read());
    return (approval) => approved.some((stored) => isSame(stored, approval));
  }

  add(approval: Approval): Promise<void> {
    return this.file.update((current) => ({
      [this.project.cwd]: [...this.listIn(current).filter((stored) => !isSame(stored, approval)), approval],
    }));
  }

  private listIn(byProject: Record<string, unknown>): readonly unknown[] {
    const list = byProject[this.project.cwd];
    return Array.isArray(list) ? list : [];
  }
}

function isSame(stored: unknown, approval: Approval): boolean {
  if (typeof approval === "string") return stored === approval;
  return isObject(stored) && stored.name === approval.name && stored.content === approval.content;
}
