import { hasOtherSteps } from "../../domain/plans/build-steps.ts";
import type { JobRunner } from "../jobs/job-runner.ts";
import type { Job, JobStore } from "../jobs/job-store.ts";
import type { PlanFiles } from "./plan-files.ts";

/** The user approved the steps as they were, and the agent can edit the file too. So other steps need a new approval. */
export class PlanWatch {
  /** The last text that was found to have the approved steps, so that it is not parsed before each turn. */
  private harmless: { readonly approved: string; readonly text: string } | undefined;

  constructor(
    private readonly files: PlanFiles,
    private readonly store: JobStore,
    runner: JobRunner,
  ) {
    runner.hooks.build = { ...runner.hooks.build, obstacle: (job) => this.obstacle(job) };
  }

  private async obstacle({ state }: Job): Promise<string | undefined> {
    if (this.store.activeBuild?.id !== state.id) return "plan mode was left";
    const { path, text: approved } = state.plan ?? {};
    const text = path && (await this.files.read(path).catch(() => undefined));
    if (!text || approved === undefined || text === approved) return undefined;
    if (this.harmless?.approved === approved && this.harmless.text === text) return undefined;
    const { writtenSteps } = await import("../../domain/plans/steps.ts");
    if (hasOtherSteps(writtenSteps(text), state)) return "the plan's steps were edited";
    this.harmless = { approved, text };
    return undefined;
  }
}
