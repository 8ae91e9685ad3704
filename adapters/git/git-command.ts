import type { CommandRunner } from "../../ports/command-runner.ts";

/** Git's output. Undefined outside a working tree, and when git answers "no" with a silent exit code 1. */
export type Git = (...args: readonly string[]) => Promise<string | undefined>;

const timeoutMs = 20_000;
/** The selector waits for `rev-parse`, which has no reason to be slow. */
const quickTimeoutMs = 4000;
const env = {
  // Errors are told apart by their text.
  LC_ALL: "C",
  // The agent's git must never wait for ours.
  GIT_OPTIONAL_LOCKS: "0",
  // Into a pipe, git otherwise writes each commit on its own, which takes longer than reading it.
  GIT_FLUSH: "0",
};

export function gitIn(cwd: string, runner: Pick<CommandRunner, "run">): Git {
  return async (...args) => {
    const result = await runner.run({
      program: "git",
      args,
      cwd,
      env,
      timeoutMs: args[0] === "rev-parse" ? quickTimeoutMs : timeoutMs,
    });
    if (result.kind === "unfinished") throw new Error(`git ${result.reason}. Try "git status" in a shell.`);
    const { code, stdout, stderr } = result;
    if (code === 0) return stdout.replace(/\n$/, "");
    if ((code === 1 && stderr === "") || /not a git repository|must be run in a work tree/i.test(stderr)) {
      return undefined;
    }
    throw new Error(`git ${args[0]} failed: ${stderr.trim()}`);
  };
}
