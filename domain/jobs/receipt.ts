import type { FileChange } from "../checkpoints/changes.ts";
import { failureInBrief } from "../checks/failure-excerpt.ts";
import { describeSpent } from "../limits/ledger.ts";
import { lines } from "../text/joined.ts";
import type { Markers } from "../text/markers.ts";
import { counted, excerpt, oneLine, sentence, withoutFullStop } from "../text/plain-text.ts";
import { formatDuration } from "../text/time.ts";
import { formatCost } from "../turns/usage.ts";
import { markerOf, progressOf } from "./checklist.ts";
import { tracksTodos } from "./definition.ts";
import { hasPassed, proofsOf } from "./doubts.ts";
import { resultOf, stillRunning } from "./result.ts";
import { currentStep, type JobState, type Proof, type StepState, spansOf, stepOf, type Work } from "./state.ts";
import { isSuccess, type JobStatus } from "./status.ts";

/** A transcript is read from its end, and a view from its top. */
type Audience = "screen" | "view" | "report";

const filesShown = 8;
const attemptsShown = 5;
const outputLinesShown = 8;

/** One sentence on where the job stands. */
export function headlineOf(job: JobState, markers: Markers): string {
  const { status, reason: written, brokenTurn } = job.stop ?? stillRunning;
  const reason = withoutFullStop(written);
  if (tracksTodos(job)) return todoHeadline(job, status, reason);
  const review = job.kind === "chain" ? "and needs your review" : "needs your review";
  const state = status === "needs-review" ? review : (brokenTurn ?? `${status}: ${reason}`);
  const step = currentStep(job);
  if (job.kind === "chain") {
    const place = step ? `at step ${job.cursor + 1}/${job.steps.length}, ${step.title}` : "after its last step";
    return isSuccess(status)
      ? `Chain completed: ${progressOf(job)} steps.`
      : sentence(`Chain stopped ${place}, ${state}`);
  }
  const [only] = job.steps;
  const ending = only?.status === "skipped" ? "was skipped" : `completed in ${formatDuration(job.spent.milliseconds)}`;
  return `${only ? markerOf(job, only, markers) : ""} ${job.title} ${isSuccess(status) ? ending : state}`;
}

function todoHeadline(job: JobState, status: JobStatus, reason: string): string {
  const at = job.steps.length > 0 ? ` at ${progressOf(job)}` : "";
  const states: Record<JobStatus, string> = {
    done: "is done",
    unverified: `is finished, but unverified: ${reason}`,
    "needs-review": "needs your review",
    blocked: `is blocked${at}: ${reason}`,
    paused: `is paused${at}: ${reason}`,
    failed: `failed: ${reason}`,
  };
  return sentence(`${job.kind === "build" ? "The build" : "The work on the chosen items"} ${states[status]}`);
}

/** What the job did. A check's output may hold secrets, so it is only for the screen. */
export function receiptOf(job: JobState, markers: Markers, audience: Audience): string {
  const { status, reason, doubts, notes } = resultOf(job);
  const isWaiting = status === "paused" || status === "blocked";
  const looksLikeWork = spansOf(job).length > 0 || proofsOf(job).some(hasPassed);
  const showsUnverified = status === "unverified" && !tracksTodos(job) && looksLikeWork;
  // A question or a reason to be blocked must stay in sight.
  const details = isWaiting && audience === "screen" ? [] : detailsOf(job, markers, audience);
  const reasons = [
    showsUnverified && `Unverified: ${reason}.`,
    ...doubts.map((doubt) => `! ${oneLine(doubt)}`),
    doubts.length > 0 && job.explanation && `The agent says: ${excerpt(job.explanation, 400)}`,
  ];
  return lines(
    headlineOf(job, markers),
    ...(audience === "view" ? [...reasons, ...details] : [...details, ...reasons]),
    ...notes,
    `Spent: ${describeSpent(job.spent)}.`,
    nextStepOf(job),
  );
}

function detailsOf(job: JobState, markers: Markers, audience: Audience): string[] {
  const { steps, work, check, proof } = job;
  const failing =
    job.stop?.status === "failed" && audience === "screen" ? (stepOf(job, job.failing) ?? job) : undefined;
  const current = currentStep(job);
  return [
    ...steps.flatMap((step, index) => [
      ...(job.kind === "task" ? [] : [stepLine(job, step, index, markers)]),
      ...indented(workLines(step === current ? work : step.work)),
      ...indented(checkLines(step.check?.command, step.proof, step === failing)),
    ]),
    ...(current ? [] : [...(work.files.length > 0 ? ["After the last step:"] : []), ...indented(workLines(work))]),
    ...checkLines(check?.command, proof, job === failing),
  ];
}

function stepLine(job: JobState, step: StepState, index: number, markers: Markers): string {
  const { title, status, closure, work } = step;
  const number = /^\W*(?:\p{L}+ )?\d/u.test(title) ? "" : `${index + 1}. `;
  const remarks = {
    pending: "",
    started: "",
    cancelled: "cancelled by the agent",
    skipped: "skipped",
    completed: { user: "done by you", plan: "done earlier", model: "" }[closure?.by ?? "model"],
  };
  const { milliseconds, cost } = work.spent;
  const remark = remarks[status] || (status === "completed" && `${formatDuration(milliseconds)}, ${formatCost(cost)}`);
  return `${markerOf(job, step, markers)} ${number}${excerpt(title, 100)}${remark ? ` (${remark})` : ""}`;
}

function workLines({ files, commit }: Work): string[] {
  const rest = files.length > filesShown ? [`and ${files.length - filesShown} more files`] : [];
  const committed = commit?.hash ? [`Committed as ${commit.hash.slice(0, 8)}`] : [];
  return [...files.slice(0, filesShown).map(describeChange), ...rest, ...committed];
}

export function describeChange({ path, status, added, removed }: FileChange): string {
  return `${oneLine(path)} +${added} -${removed}${{ added: " (new)", deleted: " (deleted)", modified: "" }[status]}`;
}

function checkLines(command: string | undefined, { attempts }: Proof, showsOutput: boolean): string[] {
  if (command === undefined || attempts.length === 0) return [];
  const last = attempts.at(-1);
  const log = last?.status === "failed" && last.logPath ? [`Its output is in ${last.logPath}`] : [];
  const earlier =
    attempts.length > attemptsShown ? [`after ${counted(attempts.length - attemptsShown, "earlier run")}:`] : [];
  const summaries = attempts.map(({ status, summary, milliseconds }, at) =>
    status === "passed" && attempts[at - 1]?.status === "passed"
      ? `passed again in ${formatDuration(milliseconds)}`
      : summary,
  );
  const quoted = showsOutput ? failureInBrief(last?.output ?? "", outputLinesShown).map((line) => `| ${line}`) : [];
  return [`Check: ${command}`, ...indented([...earlier, ...summaries.slice(-attemptsShown), ...quoted, ...log])];
}

function indented(texts: readonly string[]): string[] {
  return texts.map((text) => `  ${text}`);
}

export function nextStepOf(job: JobState): string | undefined {
  const status = job.stop?.status;
  const diff = spansOf(job).length > 0 ? "/cadence diff shows the changes" : undefined;
  if (isSuccess(status)) return diff && `${diff}, and /cadence rewind takes them back.`;
  if (status === "needs-review") {
    const accepts = currentStep(job) ? "accepts the result and goes on" : "accepts the result";
    return `${diff ? `${diff}. ` : ""}/cadence accept ${accepts}, and /cadence rewind reopens the steps.`;
  }
  const ways = waysOn(job);
  return status === "failed" && diff ? `${ways} ${diff}, and /cadence rewind takes them back.` : ways;
}

function waysOn(job: JobState): string {
  const go = { build: "/cadence go (or /planit:build)", chain: "/cadence go (or /do-always resume)" }[
    job.kind as string
  ];
  const ways = `${go ?? "/cadence go"} goes on${currentStep(job) && job.kind !== "task" ? ", and /cadence skip passes over the step" : ""}.`;
  if (job.stop?.awaits === "answer") return `Answer the agent, and the work goes on by itself. Or ${ways}`;
  const staysReadOnly = job.stop?.awaits === "retry" && currentStep(job)?.terms?.readOnly;
  return staysReadOnly
    ? `${ways} Your next message continues it, read-only, unless you end it with /cadence stop.`
    : ways;
}
