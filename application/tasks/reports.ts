import {
  checkSection,
  openingSection,
  replySection,
  resumedSection,
  summarySection,
} from "../../domain/chains/report.ts";
import type { JobEvent } from "../../domain/jobs/events.ts";
import { receiptOf } from "../../domain/jobs/receipt.ts";
import { isFinished, type JobState } from "../../domain/jobs/state.ts";
import { messageOf } from "../../domain/refusal.ts";
import { paragraphs } from "../../domain/text/joined.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import type { JobRunner } from "../jobs/job-runner.ts";
import type { Job, JobStore } from "../jobs/job-store.ts";
import type { JobTurns } from "../jobs/job-turns.ts";
import { inBackground } from "../shared/outcome.ts";
import { Queue } from "../shared/queue.ts";
import { ReportFile, type ReportPorts } from "./report-file.ts";

interface Draft {
  readonly job: Job;
  readonly file: ReportFile | undefined;
  readonly sections: string[];
  savedCount: number;
  /** A chain that has produced nothing leaves no file. */
  isWorthKeeping: boolean;
}

/** Writes a chain's report as the chain goes. A failed write is a warning: it never stops the chain. */
export class Reports {
  private readonly queue = new Queue();
  private draft: Draft | undefined;

  constructor(
    private readonly store: JobStore,
    runner: JobRunner,
    jobTurns: JobTurns,
    private readonly config: TaskConfig,
    private readonly ports: ReportPorts,
  ) {
    runner.hooks.chain = { saved: () => this.queue.drained(), conclude: (job) => this.conclude(job.state) };
    store.recorded.on(({ job, event }) => job.kind === "chain" && this.follow(job, event));
    jobTurns.replied.on(({ job, summary, reply }) => {
      if (job.kind === "chain") this.add(job, replySection(job, summary, reply), reply.trim() !== "");
    });
  }

  private follow(job: JobState, event: JobEvent): void {
    const { clock } = this.ports;
    if (event.kind === "started") this.draftOf(job);
    if (event.kind === "resumed") this.add(job, resumedSection(job, clock.localTime(clock.now())), false);
    if (event.kind === "checked") this.add(job, checkSection(event.attempt, event.step), true);
    if (event.kind === "step ended") this.add(job, "", true);
  }

  private draftOf(job: JobState): Draft {
    const { clock } = this.ports;
    if (this.draft?.job.state.id !== job.id || this.draft.job.isDetached) {
      const file = this.config.latest.report ? new ReportFile(this.ports, job.reportPath) : undefined;
      const sections = job.reportPath ? [] : [openingSection(job, clock.localTime(clock.now()))];
      const isWorthKeeping = job.reportPath !== undefined;
      this.draft = { job: this.store.handle(job), file, sections, savedCount: 0, isWorthKeeping };
    }
    return this.draft;
  }

  private add(job: JobState, section: string, isWorthKeeping: boolean): void {
    const draft = this.draftOf(job);
    draft.sections.push(section);
    draft.isWorthKeeping ||= isWorthKeeping;
    // A failed write is tried again with the next section, and told at the end.
    this.save(draft).catch(() => undefined);
  }

  private save(draft: Draft): Promise<void> {
    return this.queue.add(async () => {
      const { file, job, sections } = draft;
      const count = sections.length;
      const addition = paragraphs(...sections.slice(draft.savedCount));
      if (!file || !draft.isWorthKeeping || addition === "") return;
      await file.append(addition);
      draft.savedCount = count;
      if (file.path && file.path !== job.state.reportPath) job.record({ kind: "reported", path: file.path });
    });
  }

  private async conclude(job: JobState): Promise<string | undefined> {
    const { ui } = this.ports;
    const { markers } = this.config.latest;
    const draft = this.draft?.job.state.id === job.id ? this.draft : this.draftOf(job);
    const { file, sections } = draft;
    sections.push(summarySection(receiptOf(job, markers, "report")));
    await this.save(draft).catch((error: unknown) => {
      ui.notify(`The report could not be saved: ${messageOf(error)}. The replies are in the conversation.`, "warning");
    });
    const elsewhere = await file?.whyElsewhere();
    if (elsewhere) ui.notify(elsewhere, "warning");
    const text = draft.savedCount === sections.length && file ? file.text : paragraphs(...sections);
    const shown = isFinished(job) && ui.terminal?.showDocument({ format: "markdown", text }, markers);
    if (shown) inBackground(ui, shown);
    return file?.path && `Report: ${file.path}`;
  }
}
