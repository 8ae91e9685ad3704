import { resolvePath } from "../../bash/paths.ts";
import { type Command, overwrite } from "../../bash/tracing/command.ts";
import { isKnown } from "../../bash/unknowns.ts";
import type { Finding, Places } from "./finding.ts";

// `git checkout -- file` can be spelled as two commands: one prints what was committed, and the next writes it.

/** These keep the time linear, since one command is looked at for each file that a later one writes. */
const maxStepsBack = 20;
const maxArguments = 8;

function gitArguments(command: Command | undefined): readonly string[] {
  return command?.name === "git" ? command.args.slice(0, maxArguments) : [];
}

/** Whether it prints committed files, or a patch that leads back to them. */
export function printsOlderVersion(command: Command | undefined): boolean {
  const args = gitArguments(command);
  return args.includes("archive") || (args.includes("-R") && args.some((arg) => /^(diff|show)$/.test(arg)));
}

/** For a file that is written with what `writer` prints. Bringing back one that is gone loses nothing. */
export function restoring(writer: Command | undefined, target: string, { project }: Places): Finding[] {
  const args = gitArguments(writer);
  if (!writer || !args.some((arg) => /^(show|cat-file)$/.test(arg))) return [];
  const paths = args.filter((arg) => arg.includes(":")).map((arg) => arg.slice(arg.lastIndexOf(":") + 1));
  if (!paths.some((path) => [project, writer.cwd].some((folder) => resolvePath(folder, path) === target))) return [];
  return [isKnown(target) ? { kind: "if-present", path: target, hazard: "discardsWork" } : "discardsWork"];
}

/** The command whose output was redirected to this file shortly before. */
export function commandThatWrote(path: string, { previous }: Command): Command | undefined {
  for (let [earlier, steps] = [previous, 0]; earlier && steps < maxStepsBack; earlier = earlier.previous, steps++) {
    if (earlier.name === overwrite && resolvePath(earlier.cwd, earlier.args[0] ?? "") === path) return earlier.previous;
  }
  return undefined;
}
