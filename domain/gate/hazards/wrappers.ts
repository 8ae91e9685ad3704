import { baseName, resolvePath } from "../../bash/paths.ts";
import type { Names, Table } from "../../bash/program.ts";
import { type Command, readArguments } from "../../bash/tracing/command.ts";
import { anyText, isKnown } from "../../bash/unknowns.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { type Finding, type Rule, runs, runsScript, when } from "./finding.ts";
import { hazardsOfName } from "./names.ts";

/** A program that runs the command after its options, its variables and `skipped` other operands. */
export function wrapper(valued: Names = "", skipped = 0): Rule {
  return (command) => {
    const parsed = readArguments(command.args, valued, true);
    const words = parsed.operands.slice(skipped);
    const start = words.findIndex((word) => !/^(\w+=|--?$)/.test(word));
    const inline = valuesOf(parsed, "-S --split-string --call").flatMap((source) => runsScript(source, command));
    const folder = valuesOf(parsed, "-C --chdir --directory").at(-1);
    return [...inline, ...(start < 0 ? [] : runs(words.slice(start), command, folder))];
  };
}

/** A program whose operands, together or each, are scripts. */
function evaluator(valued: Names, separator: string): Rule {
  return (command) =>
    runsScript(readArguments(command.args, valued, separator === " ").operands.join(separator), command);
}

/** A file that is run is judged by its name, and by its commands if it is a shell script. */
export function scriptFile(written: string, args: readonly string[], { cwd }: Command, isShell: boolean): Finding[] {
  const path = resolvePath(cwd, written);
  const isTool = /(^|\/)(node_modules|\.?venv|usr)\/|^\/s?bin\//.test(path);
  const follow = (text: string | undefined): Finding[] =>
    text !== undefined && (isShell || /^#!.*\b(ba|z|da)?sh\b/.test(text.slice(0, 100)) || path.endsWith(".sh"))
      ? [{ kind: "script", source: text.replaceAll("\r\n", "\n"), cwd, args, file: path }]
      : [];
  const action = /^(deploy|publish|push|release)$/.test(args[0] ?? "");
  if (isTool) return [];
  const byName = args[0] === "--help" ? [] : hazardsOfName(baseName(written));
  return [...byName, ...when(action, "publishes"), { kind: "file", path, follow }];
}

const shell: Rule = (command) => {
  const parsed = readArguments(command.args, "-o -O --rcfile", true);
  const [first, ...args] = parsed.operands;
  if (hasOption(parsed, "-n --version")) return [];
  if (hasOption(parsed, "-c")) return runsScript(first ?? "", command, args.slice(1));
  if (first === undefined || first === "-" || hasOption(parsed, "-s")) return runsScript(command.input, command);
  return first === anyText ? ["isUnknown"] : scriptFile(first, args, command, true);
};

const xargs: Rule = (command) => {
  const parsed = readArguments(command.args, "-a -d -E -I -J -L -n -P -s -j --arg-file --max-args --max-procs", true);
  const [words, listed] = splitAt(parsed.operands, ":::");
  const piped = hasOption(parsed, "-a --arg-file") ? anyText : command.input || anyText;
  const items = listed.length > 0 ? listed : piped.split(/\s+/);
  const placeholder = valuesOf(parsed, "-I -J --replace")[0] || "{}";
  const commands = words.some((word) => word.includes(placeholder))
    ? items.map((item) => words.map((word) => word.replaceAll(placeholder, item)))
    : [[...words, ...items]];
  return words.length === 0 ? [] : commands.flatMap((each) => runs(each, { ...command, input: "" }));
};

function splitAt(words: readonly string[], mark: string): [readonly string[], readonly string[]] {
  const at = words.indexOf(mark);
  return at < 0 ? [words, []] : [words.slice(0, at), words.slice(at + 1)];
}

const fileWrites = [
  /\b(?:(?:write|append)File(?:Sync)?|File\.write)\(["']([^"'\n]{1,500})/g,
  /\bopen\((?:[\w.]{1,30}\()?["']([^"'\n]{1,500})["']\)?, ?(?:mode=)?["'](?:[wa]|r\+)/g,
  /\bPath\(["']([^"'\n]{1,500})["']\)(?:\.expanduser\(\))?\.write_/g,
];

/** Code is not read, but for the commands, removals, writes and requests that it spells out. */
function commandsInCode(code: string, command: Command): Finding[] {
  const calls = code.matchAll(
    /\b(?:system|popen|exec\w{0,8}|spawn\w{0,4}|run|call|check_\w{1,6})\(\[?(["'`][^)\]\n]{1,500})/gi,
  );
  const removals = code.matchAll(
    /\b(?:rmtree|rm(?:dir)?Sync|unlink(?:Sync)?|os\.remove|rm_rf)\((?:[\w.]{1,30}\()?["']([^"'\n]{1,500})/g,
  );
  const writes = fileWrites.flatMap((pattern) => [...code.matchAll(pattern)]);
  const atHome = (path: string): string => path.replace(/^~/, () => command.shell.variables.get("HOME") ?? anyText);
  const requests = code.matchAll(/\b(?:requests|httpx|axios)\.(post|put|patch|delete)\(f?["'`]([^"'`\n]{1,500})/g);
  const fetches = code.matchAll(/\bfetch\(["'`]([^"'`\n]{1,500})["'`], ?\{\s{0,20}method: ?["'](\w{1,7})/g);
  return [
    ...[...fetches].flatMap(([, url = "", method = ""]) => runs(["curl", "-X", method, url], command)),
    ...[...requests].flatMap(([, method = "", url = ""]) => runs(["curl", "-X", method, url], command)),
    ...[...calls].flatMap(([, words = ""]) => runsScript(words.replace(/["'`,[]/g, " "), command)),
    ...[...removals].flatMap(([, path = ""]) => runs(["rm", atHome(path)], command)),
    ...writes.flatMap(([, path = ""]) => runs(["tee", atHome(path)], command)),
  ];
}

const interpreter: Rule = (command) => {
  const parsed = readArguments(command.args, "-c -e -p -m -r -W -X --eval --print --require --import", true);
  const [module] = valuesOf(parsed, "-m");
  if (module) return runs([module, ...command.args.slice(command.args.indexOf(module) + 1)], command);
  const code = valuesOf(parsed, "-c -e -p --eval --print");
  const [file = "-", ...args] = parsed.operands;
  if (code.length > 0 || file === "-") return commandsInCode(code.join("\n") || command.input, command);
  if (hasOption(parsed, "--test --check") || !isKnown(file)) return [];
  return runs([file.includes("/") ? file : `./${file}`, ...args], command);
};

export const wrapperRules: Table<Rule> = {
  env: wrapper("-u -C -S --unset --chdir --split-string"),
  "sudo doas": wrapper("-u -g -h -p --user --group"),
  "timeout gtimeout": wrapper("-k -s --kill-after --signal", 1),
  "flock taskset chroot": wrapper("-w", 1),
  "nice ionice stdbuf time gtime": wrapper("-n -c -i -o -e -f"),
  "builtin exec nohup setsid caffeinate unbuffer chronic busybox corepack cross-env xvfb-run shx": wrapper(),
  "dotenv env-cmd strace sshpass": wrapper("-e -f -o -p"),
  command: (command, places) => (/^-[vV]/.test(command.args[0] ?? "") ? [] : wrapper()(command, places)),
  "op doppler direnv mise aws-vault infisical": (command) => runs(splitAt(command.args, "--")[1], command),
  "xargs gxargs parallel": xargs,
  "bash sh dash zsh ksh fish su": shell,
  "source .": (command) => scriptFile(command.args[0] ?? "", command.args.slice(1), command, true),
  "eval watch": evaluator("-n", " "),
  concurrently: evaluator("-n -c --names", "\n"),
  trap: (command) => runsScript(command.args[0] ?? "", command),
  "node nodejs tsx ts-node python python2 python3 ruby perl php pwsh": interpreter,
};
