import * as v from "valibot";
import { type Fields, field, word } from "../config/fields.ts";
import { lines, paragraphs } from "../text/joined.ts";
import { excerpt } from "../text/plain-text.ts";
import { formatDuration } from "../text/time.ts";
import { failureExcerpt } from "./failure-excerpt.ts";

const retriesShape = "a whole number from 0 to 10";
const secondsShape = "a number of seconds, up to 86400";

export const checkEntries = {
  check: field(word, "A shell command that decides whether the work is done. Exit 0 passes."),
  retries: field(
    v.pipe(v.number(retriesShape), v.integer(retriesShape), v.minValue(0, retriesShape), v.maxValue(10, retriesShape)),
    "How often the agent may repair a failing check. Default: 2.",
  ),
  checkTimeoutSeconds: field(
    v.pipe(v.number(secondsShape), v.gtValue(0, secondsShape), v.maxValue(86_400, secondsShape)),
    "When a check is stopped and counts as failed. Default: 600.",
  ),
};

export const checkSchema = v.object({ command: v.string(), retries: v.number(), timeoutSeconds: v.number() });
export type Check = v.InferOutput<typeof checkSchema>;

export function checkOf({
  check,
  retries = 2,
  checkTimeoutSeconds = 600,
}: Fields<typeof checkEntries>): Check | undefined {
  return check === undefined ? undefined : { command: check, retries, timeoutSeconds: checkTimeoutSeconds };
}

const commandNotFound = 127;

/** Where a check ran. It is given only if another extension supplies the agent's bash, which may be elsewhere. */
const placeSchema = v.optional(v.picklist(["agent's bash", "local shell"]));
const places = {
  "agent's bash": " through the agent's bash",
  "local shell": " on this machine, outside the agent's bash",
};

/** One run of a check. */
export const attemptSchema = v.object({
  status: v.picklist(["passed", "failed", "stopped"]),
  /** Such as "failed with exit code 1 after 4.0s". */
  summary: v.string(),
  /** What it printed, cut down to its failures. It may hold secrets: it is for the model, never for a report. */
  output: v.string(),
  exitCode: v.optional(v.number()),
  milliseconds: v.number(),
  /** Absent if it printed nothing, or the log could not be written. */
  logPath: v.optional(v.string()),
  ranIn: placeSchema,
});
export type Attempt = v.InferOutput<typeof attemptSchema>;

/** How a check's process ended. There is no code if it was killed. */
export interface Exit {
  readonly code?: number;
  readonly timedOut?: boolean;
  /** Then `output` says why. */
  readonly didNotStart?: boolean;
  /** The agent's bash did not run it to its end, as when a guard refuses the call or a connection drops. */
  readonly gaveNoResult?: boolean;
  readonly ranIn?: v.InferOutput<typeof placeSchema>;
  readonly output: string;
}

export function attemptOf(exit: Exit, milliseconds: number, wasStopped: boolean): Attempt {
  const { code, timedOut, didNotStart, gaveNoResult, ranIn } = exit;
  const elapsed = formatDuration(milliseconds) + (ranIn ? places[ranIn] : "");
  const output = failureExcerpt(exit.output);
  if (didNotStart) return { status: "stopped", summary: `could not start: ${output}`, output: "", milliseconds };
  const ran = { output, milliseconds, ...(ranIn && { ranIn }) };
  if (wasStopped) return { status: "stopped", summary: `was stopped after ${elapsed}`, ...ran };
  if (timedOut) return { status: "failed", summary: `timed out after ${elapsed}`, ...ran };
  if (gaveNoResult) return { status: "stopped", summary: `gave no result after ${elapsed}`, ...ran };
  if (code === undefined) return { status: "failed", summary: `was killed after ${elapsed}`, ...ran };
  if (code === 0) return { status: "passed", summary: `passed in ${elapsed}`, exitCode: code, ...ran };
  return { status: "failed", summary: `failed with exit code ${code} after ${elapsed}`, exitCode: code, ...ran };
}

/** For the user, whose check has timed out, if it may have waited for a server to end. */
export function timeoutAdvice(command: string): string | undefined {
  return /\|&?\s{0,20}(?:head\b|grep\b[^|]{0,100}\s(?:-\w{0,8}[qm]|--quiet))/.test(command)
    ? "A check waits for every command of a pipeline to end. If one never does, write `head <(command)` or `grep -q text <(command)`."
    : undefined;
}

/** For the user, if the project's own command fails before the first step. */
export function describeFailedTrial({ summary, exitCode, output, logPath }: Attempt): string {
  return lines(
    `The check fails already, before the first step: it ${summary}. So it cannot verify this work, and the agent will not be sent to repair it.`,
    exitCode === commandNotFound && `${excerpt(output.slice(-200), 200)}. Install that, or give another check.`,
    logPath && `Its output is in ${logPath}`,
  );
}

/** A fence that nothing in the text can close. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** For the model: the command, how it failed, and where the rest of its output is. */
export function describeFailure({ command }: Check, { summary, output, logPath }: Attempt): string {
  return paragraphs(
    `The work is not done yet: its check ${summary}. The command:`,
    fenced(command),
    output.trim() === "" ? "It printed nothing." : `Its output:\n\n${fenced(output)}`,
    logPath && `Its log is ${logPath}`,
  );
}

export function repairPrompt(check: Check, attempt: Attempt): string {
  return paragraphs(
    describeFailure(check, attempt),
    "Find the cause and fix it. Do not weaken the check or its tests to get a pass. It runs again when you stop.",
  );
}
