import { type Arguments, digits, lookUp, noOptions, type Table } from "../program.ts";
import {
  anyText,
  blur,
  column,
  mergeOutputs,
  oneLineOf,
  repeated,
  someName,
  someNames,
  someNumber,
} from "../unknowns.ts";
import { valuesOf } from "../usage.ts";
import { gitOutput } from "./git.ts";
import { grepOutput } from "./grep.ts";
import { formatOutput, type Output, type Run, using } from "./output.ts";

export function outputOf(run: Run): string {
  return lookUp(outputs, run.name)?.(run) ?? anyText;
}

function namesFrom(operands: readonly string[]): string {
  const mark = blur([someName, ...operands]);
  return operands.length > 1 ? repeated(mark) : mark;
}

function filtered({ operands }: Arguments, { input }: Run): string {
  return operands.length === 0 ? input : anyText;
}

/** Picking lines keeps their kind. Names also stay names when they lose a folder or an ending. */
function sedOutput({ args, input }: Run): string {
  const script = args.join(" ");
  if (/^(-n [\d,$]+p|[\d,$]+d|\/\^\$\/d)$/.test(script)) return input;
  const trimsName = /^s([|#])[\w^.*\\/]+[/$]\1\1$|^s\/[\w.\\]+\$\/(\.\w[\w.]*)?\/$/.test(script);
  return trimsName ? blur([input, someName]) : anyText;
}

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
  "grep egrep fgrep rg": grepOutput,
  find: ({ args, nested }) => {
    const formats = args.filter((_, at) => args[at - 1] === "-printf");
    return args.includes("-ls") ? anyText : mergeOutputs([someNames, nested, ...formats.map(formatOutput)]);
  },
  "fd fdfind": ({ args, nested }) =>
    args.some((arg) => /^-\w*l|^--(list-details|format|path-separator)/.test(arg)) ? anyText : nested || someNames,
  "cat tac": using(noOptions, filtered),
  sort: using({ flags: "-u -r -n -h -V -f -z", valued: "-k -t" }, filtered),
  uniq: using({ flags: "-d -u -i" }, filtered),
  "head tail": using({ flags: digits, valued: "-n" }, (parsed, run) =>
    /^-(n ?)?1$/.test(run.args.join(" ")) ? oneLineOf(run.input) : filtered(parsed, run),
  ),
  tr: ({ args, input }) => (/^(-d \s|\\n \\0)$/.test(args.join(" ")) ? input : anyText),
  cut: using({ valued: "-d -f" }, (parsed, run) => {
    const [separator = "\t"] = valuesOf(parsed, "-d").slice(-1);
    return column(filtered(parsed, run), separator, Number(valuesOf(parsed, "-f").join()));
  }),
  "awk gawk": using({ valued: "-F" }, (parsed, { input }) => {
    const [separator = " "] = valuesOf(parsed, "-F").slice(-1);
    const number = /^\{ ?print \$([1-9]) ?\}$/.exec(parsed.operands.join("\n"))?.[1];
    return number === undefined ? anyText : column(input, separator, Number(number));
  }),
  "xargs env timeout nice time bash sh": ({ nested }) => nested || anyText,
  git: gitOutput,
};
