import { oneLine } from "../text/plain-text.ts";
import { formatDuration, type LocalTime } from "../text/time.ts";
import { hasStopped, isComplete, type Progress, summarize } from "./progress.ts";

const prefix = "do-always-report-tasks-";

/** As a git ignore pattern. It also covers the temporary file of an atomic write. */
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

/** A section for each step that has ended, and a summary once the chain has. */
export function formatReport(progress: Progress, started: LocalTime, milliseconds: number): string {
  const steps = progress.steps.map(oneLine);
  const blocks = [`# do-always report, ${started.date} ${started.time}`, `Steps: ${steps.join(", ")}`];
  progress.verdicts.forEach(({ summary, reply }, index) => {
    blocks.push(`## ${index + 1}. ${steps[index]}`, `Outcome: ${oneLine(summary)}`, reply.trim());
  });
  if (isComplete(progress) || hasStopped(progress)) {
    const notRun = steps.slice(progress.verdicts.length).join(", ");
    blocks.push("## Summary", oneLine(summarize(progress)), notRun && `Not run: ${notRun}`);
    blocks.push(`Total time: ${formatDuration(milliseconds)}`);
  }
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
