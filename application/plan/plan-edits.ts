import type { JobState } from "../../domain/jobs/state.ts";
import { hasOtherSteps } from "../../domain/plans/build-steps.ts";
import { lines } from "../../domain/text/joined.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { BuildRecords } from "./build-records.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";

const maxLinesShown = 30;

/** The user approved the steps as they were, and the agent can edit the file too. So other steps need a new approval. */
export class PlanEdits {
  /** The last text that was found to have the approved steps, so that it is not parsed before each turn. */
  private harmless: { readonly approved: string; readonly text: string } | undefined;

  constructor(
    private readonly files: PlanFiles,
    private readonly records: BuildRecords,
    private readonly workspace: Workspace,
  ) {
    workspace.isOnlyTicked = (path) => this.isOnlyTicked(path);
  }

  /** Whether the plan is in the project, with no uncommitted change but a build's progress. */
  async isClean(path: string): Promise<boolean> {
    if (!this.files.isInProject(path)) return false;
    const { root, changes } = await this.workspace.read(["changes"]);
    return (
      root !== undefined && changes?.every((change) => this.files.resolve(`${root}/${change.path}`) !== path) === true
    );
  }

  /** Undefined if the build has no file, or it cannot be read. */
  async read({ plan }: Pick<JobState, "plan">): Promise<string | undefined> {
    return plan && this.files.read(plan.path).catch(() => undefined);
  }

  /** Whether `text` has other steps than those that were approved. */
  async changeSteps(job: JobState, text: string | undefined): Promise<boolean> {
    const approved = job.plan?.text;
    if (text === undefined || approved === undefined || text === approved) return false;
    if (this.harmless?.approved === approved && this.harmless.text === text) return false;
    if (hasOtherSteps((await planReader()).writtenSteps(text), job)) return true;
    this.harmless = { approved, text };
    return false;
  }

  /** The diff from the approved plan, if `text` changes its steps. */
  async diff(job: JobState, text: string | undefined): Promise<string | undefined> {
    if (!(await this.changeSteps(job, text))) return undefined;
    return (await planReader()).changesBetween(job.plan?.text ?? "", text ?? "") || undefined;
  }

  /** For the receipt of a build that has stopped. */
  async describe(job: JobState): Promise<string | undefined> {
    const diff = (await this.diff(job, await this.read(job)))?.split("\n");
    if (!diff) return undefined;
    return lines(
      "The plan has changed since you approved it:",
      ...diff.slice(0, maxLinesShown),
      diff.length > maxLinesShown && `(and ${diff.length - maxLinesShown} more lines)`,
      "Going on needs your approval of that. /planit:undo brings the approved plan back.",
    );
  }

  private async isOnlyTicked(path: string): Promise<boolean> {
    const record = await this.records.read(path);
    if (!record?.wasClean) return false;
    const text = await this.files.read(path).catch(() => undefined);
    return text !== undefined && (await planReader()).changesBetween(record.approved, text) === "";
  }
}
