import { reportName, reportPattern } from "../../domain/chains/report.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { LocalTime } from "../../domain/text/time.ts";
import type { Ports } from "../../ports/ports.ts";
import { createUnique } from "../shared/new-file.ts";

export type ReportPorts = Pick<Ports, "project" | "files" | "tree" | "clock" | "ui">;
/** A refusal says why git would see a report in the project. */
type Exposure = "no-repository" | "ignored" | Refusal;

/** One chain's report on disk. It goes into the project folder, unless a later step could commit it there. */
export class ReportFile {
  /** What the file holds. */
  text = "";
  private readonly startedAt: LocalTime;
  private exposure: Promise<Exposure>;

  /** A chain that is resumed goes on in the report that it had, if that is still there. */
  constructor(
    private readonly ports: ReportPorts,
    public path: string | undefined,
  ) {
    this.startedAt = ports.clock.localTime(ports.clock.now());
    // Begun now, so that it is done by the time the first step is.
    this.exposure = this.hideFromGit();
  }

  async append(addition: string): Promise<void> {
    const { files } = this.ports;
    // Any step may create the repository, or delete the file, with `git clean -x` say.
    if ((await this.exposure) === "no-repository") this.exposure = this.hideFromGit();
    const path = this.path !== undefined && (await files.exists(this.path)) ? this.path : undefined;
    if (path && this.text === "") this.text = (await files.read(path)) ?? "";
    const piece = `${this.text === "" ? "" : "\n"}${addition}\n`;
    if (path) await files.append(path, piece);
    else this.path = await this.create(this.text + piece);
    this.text += piece;
  }

  /** Why the report is not in the project, if it is not. */
  async whyElsewhere(): Promise<string | undefined> {
    const exposure = await this.exposure;
    return this.path && isRefusal(exposure)
      ? `The report is kept outside the project, because ${exposure.reason}. To change that, add ${reportPattern} to .gitignore.`
      : undefined;
  }

  private async create(text: string): Promise<string> {
    const { files, project } = this.ports;
    const isExposed = isRefusal(await this.exposure);
    const folder = isExposed ? files.join(project.agentDir, "pi-cadence", "reports") : project.cwd;
    return createUnique(files, folder, (attempt) => reportName(this.startedAt, attempt), text);
  }

  private async hideFromGit(): Promise<Exposure> {
    const { tree } = this.ports;
    // A git that cannot find the repository cannot commit to it either.
    if ((await tree.root().catch(() => undefined)) === undefined) return "no-repository";
    const isIgnored = (): Promise<boolean> => tree.ignores(reportName(this.startedAt, 1));
    try {
      if (await isIgnored()) return "ignored";
      await tree.exclude(reportPattern);
      return (await isIgnored()) ? "ignored" : refuse("git would not ignore it");
    } catch (error) {
      return refuse(`git could not be made to ignore it (${messageOf(error)})`);
    }
  }
}
