import type { Line } from "../text/line.ts";
import type { Markers } from "../text/markers.ts";
import type { Verdict } from "../turns/verdict.ts";

/** A chain's steps by name, and the verdicts of those that have ended, in order. */
export interface Progress {
  readonly steps: readonly string[];
  readonly verdicts: readonly Verdict[];
}

export function hasStopped({ verdicts }: Progress): boolean {
  return verdicts.some(({ status }) => status !== "completed");
}

export function isComplete(progress: Progress): boolean {
  return progress.verdicts.length === progress.steps.length && !hasStopped(progress);
}

const tones = {
  completed: "success",
  running: "accent",
  pending: "muted",
  failed: "error",
  aborted: "warning",
  skipped: "warning",
} as const;

export function progressLines(progress: Progress, markers: Markers): Line[] {
  const { steps, verdicts } = progress;
  const current = hasStopped(progress) ? verdicts.length : verdicts.length + 1;
  return [
    { text: `${markers.chain} do-always (${current}/${steps.length})`, tone: "accent" },
    ...steps.map((name, index) => {
      const status = verdicts[index]?.status ?? (index + 1 === current ? "running" : "pending");
      return { text: `${markers[status]} ${name}`, tone: tones[status] };
    }),
  ];
}

/** One sentence on a chain that has ended. */
export function summarize(progress: Progress): string {
  const { steps, verdicts } = progress;
  if (isComplete(progress)) return `Chain completed: ${steps.length}/${steps.length} steps.`;
  const place = `step ${verdicts.length}/${steps.length}, ${steps[verdicts.length - 1]}`;
  return `Chain stopped at ${place}, ${verdicts.at(-1)?.summary}`.replace(/\.?$/, ".");
}
