import { paragraphs } from "../text/joined.ts";
import { oneLine } from "../text/plain-text.ts";
import { formatDuration, type LocalTime } from "../text/time.ts";
import { hasStopped, isComplete, type Progress, summarize } from "./progress.ts";

const prefix = "do-always-report-tasks-";

/** As a git ignore pattern. */
export const reportPattern = `${prefix}*`;

export function reportName({ date, time }: LocalTime, attempt: number): string {
  return `${prefix}${date}-${time.replace(":", "")}${attempt > 1 ? `-${attempt}` : ""}.md`;
}

export function isReport(path: string): boolean {
  return path.startsWith(prefix, path.lastIndexOf("/") + 1);
}

export function isWorthKeeping({ verdicts }: Progress): boolean {
  return verdicts.some(({ status, reply }) => status === "completed" || reply.trim() !== "");
}

/** Where a report starts: at the chain's first step, or below what an earlier attempt wrote. */
export interface ReportStart {
  readonly at: LocalTime;
  readonly firstStep: number;
  readonly earlierText?: string;
}

/** A section for each step that has ended, and a summary once the chain has. The text only ever grows. */
export function formatReport(
  progress: Progress,
  { at, firstStep, earlierText }: ReportStart,
  milliseconds: number,
): string {
  const steps = progress.steps.map(oneLine);
  const blocks = earlierText
    ? [earlierText.replace(/\n$/, ""), `# Resumed at step ${firstStep + 1}, ${at.date} ${at.time}`]
    : [`# do-always report, ${at.date} ${at.time}`, `Steps: ${steps.join(", ")}`];
  for (const [index, { summary, reply }] of [...progress.verdicts.entries()].slice(firstStep)) {
    blocks.push(`## ${index + 1}. ${steps[index]}`, `Outcome: ${oneLine(summary)}`, reply.trim());
  }
  if (isComplete(progress) || hasStopped(progress)) {
    const notRun = steps.slice(progress.verdicts.length).join(", ");
    blocks.push("## Summary", oneLine(summarize(progress)), notRun && `Not run: ${notRun}`);
    blocks.push(`Total time: ${formatDuration(milliseconds)}`);
  }
  return `${paragraphs(...blocks)}\n`;
}
