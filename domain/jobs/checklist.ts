import type { Line } from "../text/line.ts";
import type { Markers } from "../text/markers.ts";
import { excerpt } from "../text/plain-text.ts";
import { formatDuration } from "../text/time.ts";
import { formatCost } from "../turns/usage.ts";
import { stepStatusOf } from "./result.ts";
import { currentStep, isFinished, type JobState, type StepState } from "./state.ts";

const tones = {
  completed: "success",
  running: "accent",
  pending: "muted",
  failed: "error",
  aborted: "warning",
  skipped: "warning",
} as const;

const stepsInBuildWidget = 4;

/** Only completed steps count: a cancelled one is not done. */
export function progressOf({ steps }: JobState): string {
  return `${steps.filter(({ status }) => status === "completed").length}/${steps.length}`;
}

function lookOf(job: JobState, step: StepState): keyof typeof tones {
  const status = stepStatusOf(job, step);
  if (status === "completed" || status === "failed") return status;
  if (status === "skipped" || (status === "blocked" && job.stop?.cause === "guard")) return "skipped";
  if (status === "blocked") return "running";
  if (status !== "open") return "aborted";
  if (step !== currentStep(job)) return "pending";
  if (job.stop?.cause === "abort") return "aborted";
  return !job.stop || job.stop.awaits === "answer" || job.isManual ? "running" : "pending";
}

export function markerOf(job: JobState, step: StepState, markers: Markers): string {
  return markers[lookOf(job, step)];
}

function checklist(job: JobState, steps: readonly StepState[], markers: Markers): Line[] {
  return steps.map((step) => ({
    text: `${markerOf(job, step, markers)} ${excerpt(step.title, 200)}`,
    tone: tones[lookOf(job, step)],
  }));
}

export function chainWidget(job: JobState, markers: Markers): Line[] {
  const { steps, cursor, round, maxRounds } = job;
  const place = `${Math.min(cursor + 1, steps.length)}/${steps.length}${maxRounds ? `, round ${round}/${maxRounds}` : ""}`;
  return [{ text: `${markers.chain} do-always (${place})`, tone: "accent" }, ...checklist(job, steps, markers)];
}

/** A heading, and a few steps around the current one. */
export function buildWidget(job: JobState, markers: Markers): Line[] {
  const { steps, cursor, spent } = job;
  const facts = [
    activityOf(job),
    steps.length > 0 && progressOf(job),
    formatDuration(spent.milliseconds),
    formatCost(spent.cost),
    job.stop?.status === "paused" && !job.isManual && "/cadence go",
    job.title,
  ];
  const heading: Line = { text: facts.filter(Boolean).join(" · "), tone: "accent" };
  const first = Math.max(0, Math.min(cursor - 1, steps.length - stepsInBuildWidget));
  const shown = currentStep(job) ? steps.slice(first, first + stepsInBuildWidget) : [];
  return [heading, ...checklist(job, shown, markers)];
}

function activityOf(job: JobState): string {
  const { stop, isManual } = job;
  if (!stop) return "Building";
  if (isManual && stop.status === "paused") return "Building, you drive";
  if (isFinished(job)) return stop.status === "done" ? "Build done" : "Build finished, unverified";
  return `Build ${stop.status.replace("-", " ")}`;
}
