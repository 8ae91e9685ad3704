import { digits, lookUp, type Table } from "../program.ts";
import { anyText, someName, someNames, someNumber } from "../unknowns.ts";
import { hasOption, valuesOf } from "../usage.ts";
import { grepOutput } from "./grep.ts";
import { formatOutput, type Output, type Run, using } from "./output.ts";

export function gitOutput(run: Run): string {
  const start = lookUp(leadingWords, run.args[0] ?? "") ?? 0;
  const [name = "", ...args] = run.args.slice(start);
  return lookUp(gitOutputs, name)?.({ ...run, name, args }) ?? anyText;
}

/** Options before the subcommand that leave its output alone, and how many words they take up. */
const leadingWords: Table<number> = { "-C": 2, "--no-pager": 1 };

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
  grep: (run) => (run.args.some((arg) => /^-[iwEF]*l[iwEF]*$/.test(arg)) ? grepOutput(run) : anyText),
};
