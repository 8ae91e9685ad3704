import type { Inquiry } from "./inquiry.ts";
import type { Objection } from "./program.ts";
import { ScriptJudge } from "./script-judge.ts";
import { ShellScript } from "./shell-script.ts";

export interface JudgeOptions {
  /** Command prefixes to allow as well, such as `npm test`. They match whole words. */
  readonly allowedCommands?: readonly string[] | undefined;
}

export interface CommandVerdict {
  readonly allowed: boolean;
  /** For the model: names the offending part, and what still works. */
  readonly reason?: string;
}

const maxLength = 100_000;

const whatStillWorks =
  "Commands that only read still work: ls, cat, grep, rg, find, sed -n, jq, git status/log/diff/show and the like, in pipes and loops.";

/** Allows a bash script only when every part of it is shown to change nothing. Never throws. */
export function judgeCommand(command: string, options?: JudgeOptions): CommandVerdict {
  return judgeScript(new ShellScript(command), options);
}

export function judgeScript(script: ShellScript, options?: JudgeOptions, excuses?: Inquiry["excuses"]): CommandVerdict {
  const objection = objectionTo(script, options, excuses);
  return objection === undefined
    ? { allowed: true }
    : { allowed: false, reason: `Blocked: ${objection}. ${whatStillWorks}` };
}

function objectionTo(script: ShellScript, options: JudgeOptions | undefined, excuses?: Inquiry["excuses"]): Objection {
  try {
    const command = script.source;
    if (command.length > maxLength) return `the script is longer than ${maxLength} characters`;
    // Bash drops a NUL, and the noncharacters are the policy's own marks.
    if (command.includes("\0") || /[\uFDD0-\uFDEF]/.test(command)) {
      return "the script holds a character that is not text";
    }
    const prefixes = (options?.allowedCommands ?? []).map((prefix) => prefix.match(/\S+/g) ?? []);
    return new ScriptJudge(
      prefixes.filter(({ length }) => length > 0),
      excuses,
    ).verdictOn(script.tree);
  } catch {
    return "the script could not be checked";
  }
}
