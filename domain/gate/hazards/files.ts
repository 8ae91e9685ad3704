import { isBelow, resolvePath } from "../../bash/paths.ts";
import type { Table } from "../../bash/program.ts";
import { append, overwrite, readArguments } from "../../bash/tracing/command.ts";
import { ownTempPath, startingPoints } from "../../bash/tracing/printed.ts";
import { anyText, isKnown, someName } from "../../bash/unknowns.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { type Finding, type Places, type Rule, runs, when } from "./finding.ts";
import { commandThatWrote, restoring } from "./older-versions.ts";

const temporary = /^(\/private)?(\/var)?\/(tmp|folders)\/./;
const history = /\/\.git\/(HEAD$|index$|packed-refs$|refs\/|objects\/)/;
const remote = /^[^/]{2,}:/;

function deleting(written: string, cwd: string, { project }: Places): Finding[] {
  if (written === "") return [];
  const path = resolvePath(cwd, written);
  if (path.startsWith(anyText)) return ["isUnknown"];
  if (path === project) return ["destroysProject"];
  if (isBelow(project, path)) {
    const inner = path.slice(project.length).replace(/^\//, "");
    const isEverything = /^(\*+(\/\*+)*|\.(g|gi|git)?\*|\.[[?].*)$/.test(inner);
    const isRepository = /(^|\/)\.git(\/|$)/i.test(inner) && !/\.lock$|\.git\/hooks\//.test(inner);
    return inner === anyText ? ["isUnknown"] : when(isEverything || isRepository, "destroysProject");
  }
  if (path.startsWith(ownTempPath)) return [];
  // A temporary file that is not there yet can only be one that this script makes.
  const isOneTempFile = temporary.test(path) && isKnown(path) && !/[*?[]/.test(path);
  return [isOneTempFile ? { kind: "if-present", path, hazard: "destroysFiles" } : "destroysFiles"];
}

/** A home folder, or a project with its neighbours, may itself lie in a temporary folder. */
function isScratch(path: string, { project, home }: Places): boolean {
  const kept = [home, resolvePath(project, "..")].filter((folder) => temporary.test(folder));
  return temporary.test(path) && !kept.some((folder) => isBelow(folder, path));
}

/** For a file that is there, since it is edited. */
export function editing(written: string, cwd: string, places: Places): Finding[] {
  const { project } = places;
  const path = resolvePath(cwd, written);
  if (/^\/dev\/(sd|hd|vd|xvd|nvme|r?disk|mmcblk)/.test(path)) return ["destroysFiles"];
  if (path === project || isBelow(project, path)) return when(history.test(path), "destroysProject");
  const isFree = isScratch(path, places) || /^\/(dev\/|proc\/self\/|tmp$)/.test(path);
  return when(!isFree && !path.startsWith(anyText), "destroysFiles");
}

/** For a file that may be new, so that nothing is lost. */
export function overwriting(written: string, cwd: string, places: Places): Finding[] {
  const path = resolvePath(cwd, written);
  const findings = editing(written, cwd, places);
  // A name with a date or a process id in it is most likely new. One that was found by a search or a glob is not.
  const isFound = path.endsWith(`/${someName}`) || path.includes("*");
  if (findings[0] !== "destroysFiles" || path.startsWith("/dev/") || isFound) return findings;
  return isKnown(path) ? [{ kind: "if-present", path, hazard: "destroysFiles" }] : [];
}

export function appending(written: string, cwd: string, places: Places): Finding[] {
  return /\.log$/.test(written) ? [] : overwriting(written, cwd, places);
}

const remove: Rule = ({ args, cwd }, places) =>
  readArguments(args, "-s --size").operands.flatMap((path) => deleting(path, cwd, places));

const copy: Rule = (command, places) => {
  const { name, args, cwd } = command;
  const parsed = readArguments(args, "-t --target-directory");
  const sources = [...parsed.operands];
  const target = valuesOf(parsed, "-t --target-directory")[0] ?? sources.pop() ?? ".";
  // Moving a temporary file into place is how many edits end.
  const moved = name === "mv" ? sources.filter((path) => !temporary.test(resolvePath(cwd, path))) : [];
  const lost = target === "/dev/null" ? [] : overwriting(target, cwd, places);
  const writer = commandThatWrote(resolvePath(cwd, sources[0] ?? ""), command);
  const undone = restoring(writer, resolvePath(cwd, target), places);
  return [...moved.flatMap((path) => deleting(path, cwd, places)), ...lost, ...undone];
};

const find: Rule = (command, places) => {
  const { args, cwd } = command;
  const isFiltered = args.some((arg) =>
    /^-(i?(name|path|regex|wholename)|empty|newer|[acm](time|min)|size)$/.test(arg),
  );
  const namesRepository = args.some(
    (arg, at) => arg === ".git" && args[at + 1] !== "-prune" && !/^(!|-not)$/.test(args[at - 2] ?? ""),
  );
  const match = namesRepository ? ".git" : someName;
  const found = startingPoints(args).map((start) => `${start}/${isFiltered ? match : "*"}`);
  const deleted = args.includes("-delete") ? found.flatMap((path) => deleting(path, cwd, places)) : [];
  const executed = executedBy(args).flatMap((words) =>
    runs(
      words.flatMap((word) => (word.includes("{}") ? found.map((path) => word.replaceAll("{}", path)) : word)),
      command,
    ),
  );
  return [...deleted, ...executed];
};

/** The words of each `-exec` of a `find`. */
function executedBy(args: readonly string[]): string[][] {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const arg of args) {
    if (arg === ";" || arg === "+") open = undefined;
    else if (open) open.push(arg);
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      open = [];
      commands.push(open);
    }
  }
  return commands;
}

const transfer: Rule = ({ name, args, cwd }, places) => {
  const valued = name === "scp" ? "-i -P -o -F -J" : "-e -f --rsh --exclude --include --filter --exclude-from";
  const parsed = readArguments(args, valued);
  const sources = parsed.operands.slice(0, -1);
  const target = parsed.operands.at(-1) ?? ".";
  if (hasOption(parsed, "-n --dry-run --list-only") || sources.length === 0) return [];
  if (remote.test(target)) return ["publishes"];
  if (target.startsWith(anyText)) return ["isUnknown"];
  const prunes = parsed.options.some((option) => option.name.startsWith("--del"));
  const removed = [...(prunes ? [target] : []), ...(hasOption(parsed, "--remove-source-files") ? sources : [])];
  return [
    ...removed.flatMap((path): Finding[] => (remote.test(path) ? ["changesService"] : deleting(path, cwd, places))),
    ...overwriting(target, cwd, places),
  ];
};

export const fileRules: Table<Rule> = {
  "rm rmdir unlink shred truncate rimraf del-cli Remove-Item": remove,
  "mv cp": copy,
  find,
  "rsync scp": transfer,
  install: (command, places) => (command.args.includes("-d") ? [] : copy(command, places)),
  ln: (command, places) => (hasOption(readArguments(command.args), "-f --force") ? copy(command, places) : []),
  [overwrite]: ({ args: [path = ""], cwd, previous }, places) => [
    ...restoring(previous, resolvePath(cwd, path), places),
    ...overwriting(path, cwd, places),
  ],
  [append]: ({ args: [path = ""], cwd }, places) => appending(path, cwd, places),
  "mkfs mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat wipefs": () => ["destroysFiles"],
};
