import { isRefusal, type Refusal } from "../refusal.ts";
import { lines } from "../text/joined.ts";
import { excerpt } from "../text/plain-text.ts";
import type { Aftermath, DiscardedChange, SandboxKind } from "./sandbox.ts";

const maxListed = 10;
const changesInOrder: readonly DiscardedChange["change"][] = ["changed", "deleted", "created"];

const descriptions: Record<SandboxKind, string> = {
  overlay: "bubblewrap. Commands can write, and their writes are discarded.",
  "read-only":
    "bubblewrap, read-only, so a test that writes in the project fails. Discarded writes need bubblewrap 0.11, Linux 5.11 and a local disk.",
  seatbelt: "Seatbelt, read-only, so a test that writes in the project fails.",
};

/** For the user: which sandbox is in use, or why none is and how to get one. */
export function describeSandbox(sandbox: SandboxKind | Refusal): string {
  return isRefusal(sandbox) ? `none. ${sandbox.reason}` : descriptions[sandbox];
}

const scratchInTmp = "/tmp is private and lasts until this read-only work ends. Only bash can see it.";
const abilities: Record<SandboxKind, string> = {
  overlay: `The project seems writable there, but every write is thrown away when the command ends, so make a trial edit and test it in one command. ${scratchInTmp}`,
  "read-only": `The project is read-only there, so send output and caches to /tmp. ${scratchInTmp}`,
  seatbelt: "The project is read-only there, so send output and caches to $TMPDIR, which only bash can see.",
};

export interface BashTerms {
  /** Undefined without one. */
  readonly sandbox: SandboxKind | undefined;
  readonly canAsk: boolean;
  readonly allowedCommands: readonly string[];
}

/** For the model, before its first command: what will run. */
export function bashBriefing({ sandbox, canAsk, allowedCommands }: BashTerms): string {
  const others = canAsk
    ? "A test, build or script runs only if the user agrees when you call it, so call one only if the answer matters."
    : "Tests, builds, scripts and whatever else might write are refused, so read the code, and name what should be run later.";
  return lines(
    sandbox
      ? `While you are read-only, bash still runs any command, so run tests, builds and scripts to check your ideas. One that might write runs in a sandbox, with no network, and its processes end with it. ${abilities[sandbox]}`
      : `While you are read-only, bash runs commands that only read, such as ls, cat, rg, find, jq and git log, with no redirect to a file. ${others}`,
    allowedCommands.length > 0 && `The user lets these run for real: ${allowedCommands.join(", ")}.`,
  );
}

export const readOnlyTask = "This task, though not later ones, is read-only.";

/** What in a command's output suggests that the sandbox, and not the project, made it fail. */
const symptoms: readonly (readonly [sign: RegExp, cause: string])[] = [
  [/^(?:bwrap|sandbox-exec): /m, "it could not start the command. Try once more"],
  [
    /ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|network is unreachable|connection refused|name resolution|(?:could not|couldn't|cannot|can't|unable to|failed to) (?:resolve host|connect)|dial (?:tcp|udp|unix)|name or service not known|connect ENOENT/i,
    "it has no network, and cannot reach this machine's servers or sockets. A server works if the same command starts it",
  ],
  [/EROFS|read-only file system/i, "that place is read-only in it. Write to $TMPDIR"],
  [/EXDEV|cross-device link/i, "it cannot rename a folder that existed before, or link across folders. Copy instead"],
  [
    /EOVERFLOW|value too large for defined data type|EACCES|permission denied/i,
    "it cannot change what belongs to another user or group",
  ],
  [/no such process|ESRCH/i, "it cannot see or signal processes that the command did not start"],
  [/no new privileges|must be (?:owned by uid 0|setuid root)|EPERM|operation not permitted/i, "it denies that"],
  [
    /(?:ENOENT|no such file|cannot find|can't open)[^\n]{0,80}[ '"]\/tmp\/|[ '"]\/tmp\/[^\n]{0,200}no such file/i,
    "its /tmp is private, and lacks the files of this machine's",
  ],
];

/** Goes after a sandboxed command's output, for the model and the user alike. */
export function sandboxNote({ kind, discarded, exceededBytes }: Aftermath, output: string): string {
  const unchanged = kind === "overlay" ? "No project file changed." : "The project is read-only there.";
  const cause = symptoms.find(([sign]) => sign.test(output))?.[1];
  return lines(
    `[Ran in the sandbox. ${discarded.length > 0 ? `Discarded, so the project is as it was: ${listed(discarded)}.` : unchanged}]`,
    exceededBytes === undefined
      ? cause && `[The sandbox may be the cause of an error above: ${cause}.]`
      : `[The command passed the sandbox's limit of ${Math.round(exceededBytes / 2 ** 20)} MB of writes, so it was stopped and $TMPDIR was emptied.]`,
  );
}

function listed(discarded: readonly DiscardedChange[]): string {
  const sorted = changesInOrder.flatMap((kind) => discarded.filter(({ change }) => change === kind));
  const named = sorted.slice(0, maxListed).map(({ path, change }) => `${excerpt(path, 120)} (${change})`);
  return named.join(", ") + (sorted.length > maxListed ? `, and ${sorted.length - maxListed} more` : "");
}
