import type { Progress } from "../../domain/chains/progress.ts";
import {
  formatReport,
  isWorthKeeping,
  type ReportStart,
  reportName,
  reportPattern,
} from "../../domain/chains/report.ts";
import type { UnfinishedChain } from "../../domain/chains/state.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Ports } from "../../ports/ports.ts";
import { createUnique } from "../shared/new-file.ts";

export type ReportPorts = Pick<Ports, "project" | "files" | "tree" | "clock" | "ui">;
/** A refusal says why git would see a report in the project. */
type Exposure = "no-repository" | "ignored" | Refusal;

/**
 * One chain's report. It goes into the project folder, unless a later step could commit it there.
 * A failed write is a warning: it never stops the chain.
 */
export class Report {
  text = "";
  private savedLength: number;
  private isUnsaved = false;
  private exposure: Promise<Exposure> | undefined;
  private readonly startedAt: number;

  private constructor(
    private readonly ports: ReportPorts,
    private readonly start: ReportStart,
    private readonly writesFile: boolean,
    /** Set once there is a file. */
    public path: string | undefined,
  ) {
    this.startedAt = ports.clock.now();
    this.savedLength = start.earlierText?.length ?? 0;
    // Begun now, so that it is done by the time the first step is.
    if (writesFile) this.exposure = this.hideFromGit();
  }

  /** A chain that is resumed goes on in the report that it had. */
  static async begin(
    ports: ReportPorts,
    { completed, reportPath }: UnfinishedChain,
    writesFile: boolean,
  ): Promise<Report> {
    const { files, clock } = ports;
    const earlierText = reportPath && writesFile ? await files.read(reportPath).catch(() => undefined) : undefined;
    const start = { at: clock.localTime(clock.now()), firstStep: completed, earlierText };
    return new Report(ports, start, writesFile, earlierText === undefined ? undefined : reportPath);
  }

  async save(progress: Progress): Promise<void> {
    this.text = formatReport(progress, this.start, this.ports.clock.now() - this.startedAt);
    this.isUnsaved = this.writesFile && isWorthKeeping(progress);
    // Any step may create the repository.
    if ((await this.exposure) === "no-repository") this.exposure = this.hideFromGit();
    // A failed write is tried again with the next step, and told at the end.
    await this.flush().catch(() => undefined);
  }

  async finish(): Promise<void> {
    const { ui } = this.ports;
    await this.flush().catch((error: unknown) => {
      ui.notify(`The report could not be saved: ${messageOf(error)}. The replies are in the conversation.`, "warning");
    });
    const exposure = await this.exposure;
    if (this.path && isRefusal(exposure)) {
      const remedy = `To change that, add ${reportPattern} to .gitignore.`;
      ui.notify(`The report is kept outside the project, because ${exposure.reason}. ${remedy}`, "warning");
    }
  }

  private async flush(): Promise<void> {
    if (!this.isUnsaved) return;
    const { files } = this.ports;
    const { path, text } = this;
    // A step may have deleted the file, with `git clean -x` say.
    if (path && (await files.exists(path))) await files.append(path, text.slice(this.savedLength));
    else this.path = await this.create(text);
    this.savedLength = text.length;
    this.isUnsaved = false;
  }

  private async create(text: string): Promise<string> {
    const { files, project } = this.ports;
    const isExposed = isRefusal(await this.exposure);
    const folder = isExposed ? files.join(project.agentDir, "pi-cadence", "reports") : project.cwd;
    return createUnique(files, folder, (attempt) => reportName(this.start.at, attempt), text);
  }

  private async hideFromGit(): Promise<Exposure> {
    const { tree } = this.ports;
    // A git that cannot find the repository cannot commit to it either.
    if ((await tree.root().catch(() => undefined)) === undefined) return "no-repository";
    const isIgnored = (): Promise<boolean> => tree.ignores(reportName(this.start.at, 1));
    try {
      if (await isIgnored()) return "ignored";
      await tree.exclude(reportPattern);
      return (await isIgnored()) ? "ignored" : refuse("git would not ignore it");
    } catch (error) {
      return refuse(`git could not be made to ignore it (${messageOf(error)})`);
    }
  }
}
