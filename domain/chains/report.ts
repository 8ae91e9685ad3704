import type { Attempt } from "../checks/check.ts";
import { currentStep, type JobState } from "../jobs/state.ts";
import { paragraphs } from "../text/joined.ts";
import { oneLine } from "../text/plain-text.ts";
import type { LocalTime } from "../text/time.ts";

const prefix = "do-always-report-tasks-";

/** As a git ignore pattern. */
export const reportPattern = `${prefix}*`;

export function reportName({ date, time }: LocalTime, attempt: number): string {
  return `${prefix}${date}-${time.replace(":", "")}${attempt > 1 ? `-${attempt}` : ""}.md`;
}

export function isReport(path: string): boolean {
  return path.startsWith(prefix, path.lastIndexOf("/") + 1);
}

// A report only ever grows, by these sections.

export function openingSection({ steps }: JobState, { date, time }: LocalTime): string {
  return paragraphs(
    `# do-always report, ${date} ${time}`,
    `Steps: ${oneLine(steps.map(({ title }) => title).join(", "))}`,
  );
}

export function resumedSection({ cursor }: JobState, { date, time }: LocalTime): string {
  return `# Resumed at step ${cursor + 1}, ${date} ${time}`;
}

export function replySection(job: JobState, summary: string, reply: string): string {
  const step = currentStep(job);
  const round = job.round > 1 ? `, round ${job.round}` : "";
  const isRepair = !step || job.purpose === "repair" || job.purpose === "restore tests";
  const heading = isRepair ? "### Repair" : `## ${job.cursor + 1}. ${oneLine(step.title)}${round}`;
  return paragraphs(heading, `Outcome: ${oneLine(summary)}`, reply.trim());
}

/** It names the log and holds no output, since a report may get published. */
export function checkSection({ summary, logPath }: Attempt, step: string | undefined): string {
  return paragraphs(
    step === undefined ? "## Check of the whole chain" : "### Check",
    `The check ${summary}.`,
    logPath && `Log: ${logPath}`,
  );
}

export function summarySection(receipt: string): string {
  return `## Summary\n\n${receipt.replace(/^/gm, "    ")}`;
}
