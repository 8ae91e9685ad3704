import type { Progress } from "../../domain/chains/progress.ts";
import { formatReport, isWorthKeeping, reportName, reportPattern } from "../../domain/chains/report.ts";
import type { UnfinishedChain } from "../../domain/chains/state.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { LocalTime } from "../../domain/text/time.ts";
import type { Clock } from "../../ports/clock.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { GitWorkingTree } from "../../ports/git.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";

/** One chain's report. A failed write is a warning: it never stops the chain. */
export interface Report {
  text: string;
  /** Set once there is a file. */
  path?: string;
  save(progress: Progress): Promise<void>;
  finish(): Promise<void>;
}

type Exposure = "no-repository" | "ignored" | "visible";

/** Writes reports into the project folder, unless a later step could commit them there. */
export class Reports {
  constructor(
    private readonly project: Project,
    private readonly files: FileSystem,
    private readonly tree: GitWorkingTree,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  /** A chain that is resumed goes on in the report that it had. */
  async begin({ completed, reportPath }: UnfinishedChain, writesFile: boolean): Promise<Report> {
    const startedAt = this.clock.now();
    const at = this.clock.localTime(startedAt);
    const earlierText = reportPath && writesFile ? await this.files.read(reportPath).catch(() => undefined) : undefined;
    // Begun now, so that it is done by the time the first step is.
    let exposure = writesFile ? this.hideFromGit(at) : undefined;
    let isUnsaved = false;
    let saved = earlierText ?? "";

    const flush = async (): Promise<void> => {
      if (!isUnsaved) return;
      const { path, text } = report;
      // A step may have deleted the file, with `git clean -x` say.
      if (path && (await this.files.exists(path))) await this.files.append(path, text.slice(saved.length));
      else report.path = await this.create(at, text, await exposure);
      saved = text;
      isUnsaved = false;
    };
    const report: Report = {
      text: "",
      path: earlierText === undefined ? undefined : reportPath,
      save: async (progress) => {
        report.text = formatReport(progress, { at, firstStep: completed, earlierText }, this.clock.now() - startedAt);
        isUnsaved = writesFile && isWorthKeeping(progress);
        // Any step may create the repository.
        if ((await exposure) === "no-repository") exposure = this.hideFromGit(at);
        // A failed write is tried again with the next step, and told at the end.
        await flush().catch(() => undefined);
      },
      finish: async () => {
        await flush().catch((error: unknown) => {
          this.ui.notify(
            `The report could not be saved: ${messageOf(error)}. The replies are in the conversation.`,
            "warning",
          );
        });
        if (report.path && (await exposure) === "visible") {
          this.ui.notify(
            `Git would not ignore the report, so it is kept outside the project. To change that, add ${reportPattern} to .gitignore.`,
            "warning",
          );
        }
      },
    };
    return report;
  }

  private async create(at: LocalTime, text: string, exposure: Exposure | undefined): Promise<string> {
    const { cwd, agentDir } = this.project;
    const folder = exposure === "visible" ? this.files.join(agentDir, "pi-cadence", "reports") : cwd;
    for (let attempt = 1; ; attempt++) {
      const path = this.files.join(folder, reportName(at, attempt));
      if (await this.files.create(path, text)) return path;
    }
  }

  private async hideFromGit(at: LocalTime): Promise<Exposure> {
    // A git that cannot find the repository cannot commit to it either.
    if ((await this.tree.root().catch(() => undefined)) === undefined) return "no-repository";
    const isIgnored = (): Promise<boolean> => this.tree.ignores(reportName(at, 1));
    try {
      if (await isIgnored()) return "ignored";
      await this.tree.exclude(reportPattern);
      return (await isIgnored()) ? "ignored" : "visible";
    } catch {
      return "visible";
    }
  }
}
