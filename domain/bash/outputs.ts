// What is known of a line that a command prints. This decides whether `$(…)`, `xargs` and `read` could hand an option
// to the next program: a list of files cannot, a file's contents can.

import { type Arguments, digits, lookUp, type Table, type Usage } from "./program.ts";
import { anyText, blur, column, isKnown, oneLineOf, repeated, someName, someNames, someNumber } from "./unknowns.ts";
import { hasOption, parseArguments, valuesOf } from "./usage.ts";

interface Run {
  readonly name: string;
  readonly args: readonly string[];
  readonly input: string;
  /** The output of the commands that it ran. */
  readonly nested: string;
}

type Output = (run: Run) => string;

export function outputOf(run: Run): string {
  return lookUp(outputs, run.name)?.(run) ?? anyText;
}

/** The output of several commands together. */
export function mergeOutputs(lines: readonly string[]): string {
  if (lines.length === 1) return lines[0] ?? "";
  const printed = lines.filter((line) => line !== "");
  return printed.length > 1 ? repeated(blur(printed)) : (printed[0] ?? "");
}

/** An output that is known only with these options. */
function using(usage: Usage, output: (parsed: Arguments, run: Run) => string): Output {
  return (run) => {
    const parsed = parseArguments(usage, run);
    return typeof parsed === "string" ? anyText : output(parsed, run);
  };
}

function namesFrom(operands: readonly string[]): string {
  const mark = blur([someName, ...operands]);
  return operands.length > 1 ? repeated(mark) : mark;
}

function filtered({ operands }: Arguments, { input }: Run): string {
  return operands.length === 0 ? input : anyText;
}

function searchOutput(parsed: Arguments, { name, input }: Run): string {
  if (hasOption(parsed, "-l --files --files-with-matches --files-without-match")) return someNames;
  const files = parsed.operands.slice(hasOption(parsed, "-e") ? 0 : 1);
  const recurses = hasOption(parsed, "-r -R -H") || (name === "rg" && !/\w\.\w+$/.test(files[0] ?? ""));
  const file = recurses || files.length > 1 ? `${someNames}:` : "";
  if (hasOption(parsed, "-c --count")) return file + someNumber;
  if (hasOption(parsed, "-n --line-number")) return `${file}${someNumber}:${anyText}`;
  if (hasOption(parsed, "-q")) return "";
  return files.length === 0 && !hasOption(parsed, "-r -R -H") && name !== "rg" ? input : file + anyText;
}

/** Picking lines keeps their kind. Names also stay names when they lose a folder or an ending. */
function sedOutput({ args, input }: Run): string {
  const script = args.join(" ");
  if (/^(-n [\d,$]+p|[\d,$]+d|\/\^\$\/d)$/.test(script)) return input;
  const trimsName = /^s([|#])[\w^.*\\/]+[/$]\1\1$|^s\/[\w.\\]+\$\/(\.\w[\w.]*)?\/$/.test(script);
  return trimsName ? blur([input, someName]) : anyText;
}

function formatOutput(format: string): string {
  const line = format
    .replace(/^t?format:|\\n$/g, "")
    .replace(/%[HhpPf]|%\((refname|objectname)(:short)?\)/g, someNames);
  return isKnown(line) ? anyText : blur([line]);
}

function gitLogOutput({ args }: Run): string {
  const format = args.find((arg) => /^--(format|pretty)=/.test(arg))?.replace(/^[^=]*=/, "");
  const selects =
    /^(-\d+|-n\d*|-[SG].*|--(all|reverse|follow|name-only|(no-)?merges|(grep|author|since|diff-filter)=.*)?)$/;
  const others = args.filter((arg) => arg.startsWith("-") && !selects.test(arg));
  if (others.length !== 1 || args.some((arg) => arg.includes(anyText))) return anyText;
  if (others[0] === "--oneline") return `${someNames} ${anyText}`;
  return format === "" ? someNames : formatOutput(format ?? "");
}

const gitOutputs: Table<Output> = {
  "rev-parse merge-base describe symbolic-ref": using(
    {
      flags: `--show-toplevel --git-dir --abbrev-ref --short --verify -q --quiet --tags --abbrev --always --fork-point
        --symbolic-full-name --all`,
    },
    ({ operands }) => (operands.some((operand) => /\s/.test(operand)) ? anyText : someName),
  ),
  // A renamed file is followed by an arrow and its new name.
  status: using({ flags: "-s --short --porcelain" }, ({ options }) =>
    options.length > 0 ? `${someName} ${someNames} ${anyText}` : anyText,
  ),
  "ls-files": using({ flags: "-z -c -m -o -d --cached --modified --others --exclude-standard" }, () => someNames),
  "rev-list": using(
    {
      flags: `${digits} --count --all --reverse --no-merges --first-parent --tags --max-parents --max-count --before --since`,
      valued: "-n",
    },
    (parsed) => (hasOption(parsed, "--count") ? someNumber : someNames),
  ),
  "diff diff-tree ls-tree": using(
    { flags: "--name-only --cached --staged --diff-filter --relative --no-commit-id -r -z" },
    (parsed) => (hasOption(parsed, "--name-only") ? someNames : anyText),
  ),
  "branch tag for-each-ref remote": using(
    { flags: "--show-current -l --list -a -r --merged --no-merged --contains --count", valued: "--sort --format" },
    (parsed, { name }) => {
      const [format] = valuesOf(parsed, "--format").slice(-1);
      if (format !== undefined) return formatOutput(format);
      if (hasOption(parsed, "--show-current")) return someName;
      return name === "tag" || (name === "remote" && parsed.operands.length === 0) ? someNames : anyText;
    },
  ),
  "log show": (run) => (run.name === "log" || run.args.includes("--name-only") ? gitLogOutput(run) : anyText),
  grep: (run) => (run.args.some((arg) => /^-[iwEF]*l[iwEF]*$/.test(arg)) ? outputOf(run) : anyText),
};

const outputs: Table<Output> = {
  "cd test [ true false :": ({ args }) => (args.includes("-") ? someName : ""),
  "pwd whoami": () => someName,
  "uname id": using({ flags: "-s -m -r -u -n" }, ({ options }) => (options.length === 1 ? someName : anyText)),
  "npm pnpm go brew": ({ args }) =>
    /^((root|prefix)( -g)?|env GO(PATH|ROOT|MODCACHE)|--prefix( \w+)?)$/.test(args.join(" ")) ? someName : anyText,
  jq: ({ args: [filter = ""] }) => (/^(\.[\w.]* ?\| ?)?length$/.test(filter) ? someNumber : anyText),
  sed: sedOutput,
  command: ({ args, nested }) => (args[0] === "-v" ? namesFrom(args.slice(1)) : nested || anyText),
  "nproc seq": using({ flags: "--all" }, () => someNumber),
  date: using({ flags: "-u", valued: "-d -v" }, ({ operands: [format = ""] }) => {
    if (/^\+(%[sYmdHMS])+$/.test(format)) return someNumber;
    return /^\+(%[FTYmdHMS][-:T]?)+$/.test(format) ? someName : anyText;
  }),
  stat: ({ args }) =>
    /^(-c ?%[sY]|-f ?%[zm]|--format=%[sY])( [^- ]\S*)+$/.test(args.join(" ")) ? someNumber : anyText,
  echo: ({ args }) => (args.length === 1 ? blur(args) : repeated(namesFrom(args))),
  printf: ({ args: [format = "", ...rest] }) => (/^%s\\[n0]$/.test(format) ? repeated(namesFrom(rest)) : anyText),
  "basename dirname realpath readlink which": using({ flags: "-f -e" }, ({ operands }) => namesFrom(operands)),
  ls: using({ flags: "-1 -a -A -d -t -r -S -p" }, ({ operands }) => repeated(namesFrom(operands))),
  wc: using({ flags: "-l -c -w -m" }, ({ operands, options }) => {
    if (options.length !== 1) return anyText;
    return operands.length === 0 ? someNumber : `${someNumber} ${namesFrom(operands)}`;
  }),
  "grep egrep fgrep rg": using(
    {
      flags: `-l -c -n -q -r -R -H -i -v -w -x -s -E -F -P -I -S -0 -Z --null --files --files-with-matches --count
        --files-without-match --line-number --hidden --no-ignore`,
      valued: "-e -m -g -t -T --glob --type --include --exclude --exclude-dir",
    },
    // To ripgrep, `-r` replaces the match.
    (parsed, run) => (run.name === "rg" && hasOption(parsed, "-r") ? anyText : searchOutput(parsed, run)),
  ),
  find: ({ args, nested }) => {
    const formats = args.filter((_, at) => args[at - 1] === "-printf");
    return args.includes("-ls") ? anyText : mergeOutputs([someNames, nested, ...formats.map(formatOutput)]);
  },
  "fd fdfind": ({ args, nested }) =>
    args.some((arg) => /^-\w*l|^--(list-details|format|path-separator)/.test(arg)) ? anyText : nested || someNames,
  "cat tac": using({ flags: "" }, filtered),
  sort: using({ flags: "-u -r -n -h -V -f -z", valued: "-k -t" }, filtered),
  uniq: using({ flags: "-d -u -i" }, filtered),
  "head tail": using({ flags: digits, valued: "-n" }, (parsed, run) =>
    /^-(n ?)?1$/.test(run.args.join(" ")) ? oneLineOf(run.input) : filtered(parsed, run),
  ),
  tr: ({ args, input }) => (/^(-d \s|\\n \\0)$/.test(args.join(" ")) ? input : anyText),
  cut: using({ flags: "", valued: "-d -f" }, (parsed, run) => {
    const [separator = "\t"] = valuesOf(parsed, "-d").slice(-1);
    return column(filtered(parsed, run), separator, Number(valuesOf(parsed, "-f").join()));
  }),
  "awk gawk": using({ flags: "", valued: "-F" }, (parsed, { input }) => {
    const [separator = " "] = valuesOf(parsed, "-F").slice(-1);
    const number = /^\{ ?print \$([1-9]) ?\}$/.exec(parsed.operands.join("\n"))?.[1];
    return number === undefined ? anyText : column(input, separator, Number(number));
  }),
  "xargs env timeout nice time bash sh": ({ nested }) => nested || anyText,
  git: (run) => {
    const start = run.args[0] === "-C" ? 2 : run.args[0] === "--no-pager" ? 1 : 0;
    const [name = "", ...args] = run.args.slice(start);
    return lookUp(gitOutputs, name)?.({ ...run, name, args }) ?? anyText;
  },
};
