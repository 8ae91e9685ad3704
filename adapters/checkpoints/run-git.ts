import { withoutFullStop } from "../../domain/text/plain-text.ts";
import type { CommandRunner } from "../../ports/command-runner.ts";

export type Runner = Pick<CommandRunner, "run">;

/** An undefined value takes the variable out of the environment. */
type Environment = Readonly<Record<string, string | undefined>>;

export interface GitOptions {
  readonly input?: string;
  readonly env?: Environment;
  readonly timeoutMs?: number;
}

/** Git's output, untrimmed. Any exit code but 0 rejects. */
export type RunGit = (args: readonly string[], options?: GitOptions) => Promise<string>;

export class GitFailure extends Error {
  constructor(
    message: string,
    /** Undefined if git did not finish. */
    readonly code?: number,
    readonly output: string = message,
  ) {
    super(message);
  }
}

/** Set when Pi is started from a hook or an alias. They would point git at other files than the project's. */
const redirecting = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|\w*OBJECT_DIRECTOR\w+|\w+_PATHSPECS)$/i;
const maxPathspecs = 100;

/** With the user's configuration, in the repository that holds the folder. */
export function usersGit(runner: Runner, cwd: string): RunGit {
  return gitWith(runner, cwd, without(redirecting));
}

/** Deaf to the user's configuration and environment. */
export function isolatedGit(runner: Runner, cwd: string, env: Environment): RunGit {
  const isolation = { GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null", GIT_LITERAL_PATHSPECS: "1" };
  // A git before 2.32 has no GIT_CONFIG_GLOBAL, and looks in these folders.
  const homeless = { HOME: "/dev/null", XDG_CONFIG_HOME: undefined };
  return gitWith(runner, cwd, { ...without(/^GIT_(?!EXEC_PATH$)/i), ...isolation, ...homeless, LC_ALL: "C", ...env });
}

function without(names: RegExp): Environment {
  return Object.fromEntries(Object.keys(process.env).flatMap((name) => (names.test(name) ? [[name, undefined]] : [])));
}

function gitWith(runner: Runner, cwd: string, base: Environment): RunGit {
  return async (args, { input, env, timeoutMs = 60_000 } = {}) => {
    const result = await runner.run({ program: "git", args, cwd, env: { ...base, ...env }, input, timeoutMs });
    if (result.kind === "unfinished") throw new GitFailure(`git ${result.reason}.`);
    const { code, stdout, stderr } = result;
    if (code === 0) return stdout;
    throw new GitFailure(`git failed: ${withoutFullStop(stderr.trim().slice(-1000))}.`, code, stdout + stderr);
  };
}

/** For a question that git answers with "no" by exit code 1. */
export function ifAny(output: Promise<string>): Promise<string | undefined> {
  return output.then(lineOf, (error) => {
    if (error instanceof GitFailure && error.code === 1) return undefined;
    throw error;
  });
}

export function lineOf(output: string): string {
  return output.replace(/\n$/, "");
}

/** The records of `-z` output. */
export function recordsOf(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function asInput(records: readonly string[]): string {
  return records.map((record) => `${record}\0`).join("");
}

/** Narrows a command to these paths if they fit on a command line, so its output must still be filtered. */
export function narrowedTo(paths: readonly string[]): string[] {
  return paths.length <= maxPathspecs && paths.join(" ").length < 20_000 ? ["--", ...paths] : [];
}

/** "<mode> <hash>" by path, from the `-z` output of `ls-tree` or `ls-files --stage`. */
export function versionsOf(output: string): Map<string, string> {
  const entries = output.matchAll(/(\d+) (?:[a-z]+ )?([\da-f]{40,})(?: \d)?\t([^\0]+)\0/g);
  return new Map([...entries].map(([, mode, hash, path = ""]) => [path, `${mode} ${hash}`]));
}
