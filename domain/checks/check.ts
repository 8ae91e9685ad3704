import * as v from "valibot";
import { type Fields, field, word } from "../config/fields.ts";
import { paragraphs } from "../text/joined.ts";
import { formatDuration } from "../text/time.ts";
import type { Verdict } from "../turns/verdict.ts";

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

/** One run of a check. */
export interface Attempt {
  readonly status: "passed" | "failed" | "stopped";
  /** Such as "failed with exit code 1 after 4.0s". */
  readonly summary: string;
  /** The end of what it printed. */
  readonly output: string;
}

/** How a check's process ended. There is no code if it was killed. */
export interface Exit {
  readonly code?: number;
  readonly timedOut?: boolean;
  /** Then `output` says why. */
  readonly didNotStart?: boolean;
  readonly output: string;
}

export function attemptOf(
  { code, timedOut, didNotStart, output }: Exit,
  milliseconds: number,
  wasStopped: boolean,
): Attempt {
  const elapsed = formatDuration(milliseconds);
  const failed = (how: string): Attempt => ({ status: "failed", summary: `${how} after ${elapsed}`, output });
  if (wasStopped) return { status: "stopped", summary: `was stopped after ${elapsed}`, output };
  if (didNotStart) return { status: "stopped", summary: `could not start: ${output}`, output: "" };
  if (timedOut) return failed("timed out");
  if (code === undefined) return failed("was killed");
  return code === 0
    ? { status: "passed", summary: `passed in ${elapsed}`, output }
    : failed(`failed with exit code ${code}`);
}

export interface Verification {
  /** "stopped" covers all that kept the check from a verdict: Esc, plan mode, or a repair that did not complete. */
  readonly status: Attempt["status"];
  /** Such as "passed in 4.0s". */
  readonly summary: string;
  /** Each run of the check, and each repair, in order. */
  readonly history: readonly (Attempt | Verdict)[];
}

/** A fence that nothing in the text can close. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

export function repairPrompt({ command }: Check, { summary, output }: Attempt): string {
  return [
    `The work is not done yet: its check ${summary}. The command:`,
    fenced(command),
    output.trim() === "" ? "It printed nothing." : `The end of its output:\n\n${fenced(output)}`,
    "Find the cause and fix it. Do not weaken the check or its tests to get a pass. It runs again when you stop.",
  ].join("\n\n");
}

/** For a report: each run of the check, with the output of a failure, and each repair's reply. */
export function describeHistory({ command }: Check, history: readonly (Attempt | Verdict)[]): string {
  const entries = history.flatMap((entry) =>
    "output" in entry
      ? [`The check ${entry.summary}.`, entry.status !== "passed" && entry.output.trim() && fenced(entry.output)]
      : [`Repair ${entry.summary}.`, entry.reply],
  );
  return paragraphs("### Check", fenced(command), ...entries);
}
