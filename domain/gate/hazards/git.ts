import { resolvePath } from "../../bash/paths.ts";
import { type Arguments, lookUp, type Table } from "../../bash/program.ts";
import { type Command, readArguments } from "../../bash/tracing/command.ts";
import { isKnown } from "../../bash/unknowns.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { editing } from "./files.ts";
import { type Finding, type Places, runs, runsScript, when } from "./finding.ts";
import { printsOlderVersion } from "./older-versions.ts";

type Subcommand = (parsed: Arguments, command: Command, places: Places) => Finding[];

const discardsWith =
  (options: string): Subcommand =>
  (parsed) =>
    when(hasOption(parsed, options), "discardsWork");

const discardsOn =
  (actions: RegExp): Subcommand =>
  ({ operands }) =>
    when(actions.test(operands[0] ?? ""), "discardsWork");

/** A lone operand is a branch, unless there is such a file. */
const checkout: Subcommand = (parsed, { args, cwd }) => {
  const { operands } = parsed;
  if (hasOption(parsed, "-f --force -B -p --patch --ours --theirs --pathspec-from-file")) return ["discardsWork"];
  if (hasOption(parsed, "-b --orphan -t --track --detach")) return [];
  const [first] = operands;
  if (first === undefined) return [];
  const looksLikePath = /^[.:/]|\*|\/$|[a-z]\.[a-z]{1,5}$/i.test(first) || !isKnown(first);
  if (args.includes("--") || operands.length > 1 || looksLikePath) return ["discardsWork"];
  return [{ kind: "if-present", path: resolvePath(cwd, first), hazard: "discardsWork" }];
};

const apply: Subcommand = (parsed, { cwd, previous }, places) => {
  const onlyReports = hasOption(parsed, "--check --stat --numstat --summary") && !hasOption(parsed, "--apply");
  if (onlyReports || hasOption(parsed, "--cached")) return [];
  const undoes = hasOption(parsed, "-R --reverse") || printsOlderVersion(previous);
  return [...when(undoes, "discardsWork"), ...editing(".", cwd, places)];
};

const subcommands: Table<Subcommand> = {
  "push send-pack http-push send-email": (parsed) => when(!hasOption(parsed, "-n --dry-run"), "publishes"),
  "subtree lfs svn p4 flow": ({ operands }) =>
    when(
      operands.slice(0, 2).some((action) => /^(push|dcommit|submit|publish)$/.test(action)),
      "publishes",
    ),
  reset: discardsWith("--hard --merge"),
  checkout,
  apply,
  switch: discardsWith("-f --force --discard-changes -C --force-create"),
  restore: (parsed) => when(!hasOption(parsed, "-S --staged") || hasOption(parsed, "-W --worktree"), "discardsWork"),
  clean: (parsed) => when(!hasOption(parsed, "-n --dry-run"), "discardsWork"),
  branch: discardsWith("-d -D --delete -f --force -M -C"),
  tag: discardsWith("-d --delete -f --force"),
  "update-ref": (parsed) =>
    when(hasOption(parsed, "-d") || /^(HEAD$|refs\/(heads|tags)\/)/.test(parsed.operands[0] ?? ""), "discardsWork"),
  "fetch pull": (parsed) => {
    const ontoBranches = parsed.operands.slice(1).filter((refspec) => /:(?!refs\/remotes\/)./.test(refspec));
    const isForced = (refspec: string): boolean => refspec.startsWith("+") || hasOption(parsed, "-f --force");
    return when(ontoBranches.some(isForced), "discardsWork");
  },
  "checkout-index": discardsWith("-f --force"),
  "read-tree": discardsWith("-u"),
  rm: (parsed) => when(hasOption(parsed, "-f --force") && !hasOption(parsed, "--cached -n --dry-run"), "discardsWork"),
  stash: discardsOn(/^(drop|clear)$/),
  reflog: discardsOn(/^(expire|delete|drop)$/),
  gc: (parsed) => when(/now|all/.test(valuesOf(parsed, "--prune").join()), "discardsWork"),
  "prune filter-branch filter-repo": (parsed) => when(!hasOption(parsed, "-n --dry-run --analyze"), "discardsWork"),
  worktree: (parsed) => when(parsed.operands[0] === "remove" && hasOption(parsed, "-f --force"), "discardsWork"),
  submodule: (parsed, command) =>
    parsed.operands[0] === "foreach"
      ? runsScript(
          readArguments(command.args.slice(command.args.indexOf("foreach") + 1), "", true).operands.join(" "),
          command,
        )
      : when(hasOption(parsed, "-f --force") && parsed.operands[0] !== "add", "discardsWork"),
  rebase: (parsed, command) => [
    ...when(hasOption(parsed, "--skip"), "discardsWork"),
    ...valuesOf(parsed, "-x --exec").flatMap((source) => runsScript(source, command)),
  ],
  bisect: ({ operands }, command) => (operands[0] === "run" ? runs(command.args.slice(1), command) : []),
};

export function git(command: Command, places: Places): Finding[] {
  const global = readArguments(command.args, "-C -c --git-dir --work-tree --namespace --config-env", true);
  const [name, ...args] = global.operands;
  if (name === undefined || args[0] === "--help" || args[0] === "-h") return [];
  if (!isKnown(name)) return ["isUnknown"];
  const inFolder = { ...command, args, cwd: valuesOf(global, "-C").reduce(resolvePath, command.cwd) };
  const prefix = `alias.${name}=`;
  const alias = valuesOf(global, "-c").findLast((setting) => setting.startsWith(prefix));
  if (alias) {
    const body = alias.slice(prefix.length);
    return runsScript(`${body.startsWith("!") ? body.slice(1) : `git ${body}`} "$@"`, inFolder, args);
  }
  const valued = name === "rebase" ? "-x --exec" : "-m -o -e -s --message --push-option --exclude --source";
  return lookUp(subcommands, name)?.(readArguments(args, valued), inFolder, places) ?? [];
}
