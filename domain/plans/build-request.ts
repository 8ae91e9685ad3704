import type { JobOptions } from "../jobs/definition.ts";
import { type Refusal, refuse } from "../refusal.ts";
import { markdownPath } from "./paths.ts";

export interface BuildRequest extends JobOptions {
  /** By default the user is asked, or with no one to ask it is "auto". */
  readonly how?: "auto" | "manual" | "fresh";
  /** A shell command, or false for none. By default it is the plan's, the config's or else the project's own. */
  readonly check?: string | false;
  /** A Markdown file, from the project's folder. By default it is the plan that is open. */
  readonly path?: string;
  /** For the agent, with the approval. */
  readonly note?: string;
}

const usage =
  'Use /planit:build [<plan>.md] [auto|manual|fresh] [--check "<command>" | --no-check] [--commit] [--review] [--fresh-steps] [--no-wait].';

const words = new Map<string, BuildRequest>([
  ...(["auto", "manual", "fresh"] as const).map((how): [string, BuildRequest] => [how, { how }]),
  ["--no-check", { check: false }],
  ...Object.entries({
    commit: "commit",
    review: "review",
    "fresh-steps": "freshSteps",
    wait: "waitsForLimits",
  }).flatMap(([flag, option]): [string, BuildRequest][] => [
    [`--${flag}`, { [option]: true }],
    [`--no-${flag}`, { [option]: false }],
  ]),
]);

export function parseBuildRequest(typed: string): BuildRequest | Refusal {
  const [, before = "", given] = /^(.*?)(?:(?<=^|\s)--check(?:=|\s+|$)(.*))?$/s.exec(typed.trim()) ?? [];
  // Quotes around the whole command are ours. Any others are the shell's.
  const [, double, single, after = ""] =
    /^(?:["“]((?:[^"”\\]|\\.)*)["”]|'([^']*)')(\s+(?:[\w-]+\s+)*(?:[\w-]+|[\w@~./-]+\.md(?:\s+[\w-]+)*))?$/s.exec(
      given ?? "",
    ) ?? [];
  const check = double?.replaceAll('\\"', '"') ?? single ?? given;
  if (check?.trim() === "") return refuse(`--check needs a command. ${usage}`);
  const unclear = check !== undefined && check === given && objectionToUnquoted(check);
  if (unclear) return refuse(`${unclear} ${usage}`);
  let request: BuildRequest = { check };
  for (const word of `${before} ${after}`.match(/@?"[^"]*"|@?'[^']*'|\S+/g) ?? []) {
    const path = markdownPath(word);
    const meaning = path ? { path } : words.get(word.toLowerCase());
    if (!meaning) return refuse(`"${word}" is neither an option nor a Markdown file. ${usage}`);
    if (Object.keys(meaning).some((key) => request[key as keyof BuildRequest] !== undefined)) {
      return refuse(`"${word}" contradicts or repeats another option. ${usage}`);
    }
    request = { ...request, ...meaning };
  }
  return request;
}

function objectionToUnquoted(check: string): string | undefined {
  if (/^["'“]/.test(check))
    return 'The quotes after --check do not enclose the whole command. Write a quote inside it as \\".';
  const flag = check.split(/\s+/).find((word) => word.startsWith("--") && words.has(word));
  return flag && `Put the check in quotes, to show whether ${flag} is a part of it.`;
}
