import { reportName, reportPattern } from "../../domain/chains/report.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { LocalTime } from "../../domain/text/time.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { GitWorkingTree } from "../../ports/git.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";

/** One chain's report. A failed write is a warning: it never stops the chain. */
export interface ReportFile {
  /** Takes the whole report so far. */
  save(text: string): Promise<void>;
  /** The path, if a file was written. */
  finish(): Promise<string | undefined>;
}

/** Writes reports into the project folder, where git will not pick them up. */
export class Reports {
  constructor(
    private readonly project: Project,
    private readonly files: FileSystem,
    private readonly tree: GitWorkingTree,
    private readonly ui: Ui,
  ) {}

  begin(started: LocalTime): ReportFile {
    let path: string | undefined;
    let unsaved: string | undefined;
    let exposure: "no-repository" | "ignored" | "visible" = "no-repository";

    const flush = async (): Promise<void> => {
      if (unsaved === undefined) return;
      if (path) await this.files.write(path, unsaved);
      else path = await this.create(started, unsaved);
      unsaved = undefined;
    };
    return {
      save: async (text) => {
        unsaved = text;
        // Any step may create the repository.
        if (exposure === "no-repository") exposure = await this.hideFromGit(started);
        // A report that git can see waits for the chain's end, so that no step commits it. So does a failed write.
        if (exposure !== "visible") await flush().catch(() => undefined);
      },
      finish: async () => {
        try {
          await flush();
        } catch (error) {
          this.ui.notify(
            `The report could not be saved: ${messageOf(error)}. The replies are in the conversation.`,
            "warning",
          );
        }
        if (path && exposure === "visible") {
          this.ui.notify(`Git does not ignore the report. Add ${reportPattern} to .gitignore.`, "warning");
        }
        return path;
      },
    };
  }

  private async create(started: LocalTime, text: string): Promise<string> {
    for (let attempt = 1; ; attempt++) {
      const path = this.files.join(this.project.cwd, reportName(started, attempt));
      if (await this.files.create(path, text)) return path;
    }
  }

  private async hideFromGit(started: LocalTime): Promise<"no-repository" | "ignored" | "visible"> {
    // A git that cannot find the repository cannot commit to it either.
    if ((await this.tree.root().catch(() => undefined)) === undefined) return "no-repository";
    const isIgnored = (): Promise<boolean> => this.tree.ignores(reportName(started, 1));
    try {
      if (await isIgnored()) return "ignored";
      await this.tree.exclude(reportPattern);
      return (await isIgnored()) ? "ignored" : "visible";
    } catch {
      return "visible";
    }
  }
}
