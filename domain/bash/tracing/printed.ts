import { baseName, resolvePath } from "../paths.ts";
import { lookUp, type Table } from "../program.ts";
import { anyText, someName, someNumber } from "../unknowns.ts";
import { hasOption } from "../usage.ts";
import { type Command, readArguments } from "./command.ts";

/** Stands for what `mktemp` makes, which nothing but this script can have filled. */
export const ownTempPath = `/tmp/${someNumber}`;

/** The paths at which `find` starts. */
export function startingPoints(args: readonly string[]): string[] {
  const rest = args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const points = end < 0 ? rest : rest.slice(0, end);
  return points.length > 0 ? points : ["."];
}

function namesBelow(folders: readonly string[]): string {
  return (folders.length > 0 ? folders : ["."]).map((folder) => `${folder}/${someName}`).join("\n");
}

function firstOperand({ args }: Command): string {
  return readArguments(args).operands[0] ?? anyText;
}

function search({ name, args, input }: Command): string {
  const parsed = readArguments(
    args,
    "-e -f -g -t -m -A -B -C --regexp --glob --type --include --exclude --exclude-dir",
  );
  // The pattern of fd is optional.
  const startsWithPattern = name !== "fd" && !hasOption(parsed, "-e -f --regexp --files");
  const paths = parsed.operands.slice(startsWithPattern ? 1 : 0);
  return input || namesBelow(paths.filter((path) => /^(\/|\.\.)/.test(path)));
}

function git({ args, cwd }: Command): string {
  if (args.includes("--show-toplevel")) return cwd;
  return /^(ls-files|diff|grep|status|rev-parse|describe|branch)$/.test(args[0] ?? "") ? someName : anyText;
}

const printers: Table<(command: Command) => string> = {
  echo: ({ args }) => args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" "),
  printf: ({ args }) => args.join("\n").replace(/%s|\\n/g, "\n"),
  cat: ({ args, input }) => (readArguments(args).operands.length === 0 ? input : anyText),
  "sort uniq head tail tee tr cut": ({ input }) => input || anyText,
  "grep egrep rg fd": search,
  find: ({ args }) => namesBelow(startingPoints(args)),
  ls: ({ args }) => namesBelow(readArguments(args).operands),
  pwd: ({ cwd }) => cwd,
  "cd pushd": () => "",
  mktemp: () => ownTempPath,
  "date seq nproc uname whoami id": () => someName,
  "which command": firstOperand,
  "realpath readlink": (command) => resolvePath(command.cwd, firstOperand(command)),
  dirname: (command) => resolvePath(command.cwd, `${firstOperand(command)}/..`),
  basename: (command) => baseName(firstOperand(command)),
  git,
  // What these print for `eval` only sets up the shell.
  "ssh-agent pyenv rbenv nodenv fnm direnv conda micromamba mise opam brew dircolors": () => `: ${someName}`,
};

/** What the command prints, as far as that tells which files or commands a later one is given. */
export function printedBy(command: Command): string {
  return lookUp(printers, command.name)?.(command) ?? anyText;
}
