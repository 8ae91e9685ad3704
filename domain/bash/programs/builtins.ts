import type { Arguments, Call, Objection, Table } from "../program.ts";
import { anyText, blur, column, mayHideOption, oneLineOf, someName } from "../unknowns.ts";
import { hasOption, hiddenOption, notReadOnly, valuesOf } from "../usage.ts";
import { positional } from "../variables.ts";

/** Each name gets a word of the line, and the last gets all that is left. */
function readInto(names: readonly string[], call: Call, isWholeLine: boolean): Objection {
  const line = isWholeLine ? oneLineOf(call.input) : anyText;
  const wordCount = line.split(" ").length;
  for (const [at, name] of names.entries()) {
    const takesRest = at === names.length - 1 && wordCount > names.length;
    call.assign(name, [takesRest ? anyText : blur([column(line, " ", at + 1)])]);
  }
  return undefined;
}

function declare(parsed: Arguments, call: Call): Objection {
  if (hasOption(parsed, "-p -f -F") && parsed.operands.every((name) => /^\w+$/.test(name))) return undefined;
  for (const operand of parsed.operands) {
    const [name = "", ...pieces] = operand.split("=");
    const value = pieces.join("=");
    // Bash reads a quoted `(…)` as an array, and expands what is in it.
    if (value.startsWith("(") || (value.startsWith(anyText) && hasOption(parsed, "-a -A"))) {
      return notReadOnly(call.name, operand);
    }
    if (call.name === "export" || hasOption(parsed, "-x")) call.setEnvironment(operand);
    else call.assign(name, [value]);
  }
  return undefined;
}

function set(call: Call): Objection {
  const end = call.args.indexOf("--");
  if (end >= 0) call.assign(positional, [blur([someName, ...call.args.slice(end + 1)])]);
  const other = call.args.slice(0, end < 0 ? undefined : end).find((word) => !isHarmlessSetting(word));
  return other === undefined ? undefined : notReadOnly("set", other);
}

function isHarmlessSetting(word: string): boolean {
  return /^([-+][euxvfECo]+|pipefail|errexit|nounset|xtrace|verbose|noglob|noclobber|errtrace)$/.test(word);
}

/** The shell's own commands. They change nothing that outlasts the script. */
export const builtins: Table = {
  "echo true false : pwd cd pushd popd dirs type help exit return break continue shift times umask ulimit": "reads",
  printf: ({ args: [format = ""] }) => {
    if (mayHideOption(format)) return hiddenOption("printf");
    return /^-(?!-|$)/.test(format) ? notReadOnly("printf", format) : undefined;
  },
  // `-v name[…]` evaluates the subscript.
  "test [": (call) => {
    for (const [at, word] of call.args.entries()) if (call.args[at - 1] === "-v") call.calculate(word);
    return undefined;
  },
  let: (call) => {
    for (const word of call.args) call.calculate(word);
    return undefined;
  },
  read: {
    flags: "-r -s",
    valued: "-a -d -n -N -p -t -u",
    check: (parsed, call) => {
      const names = [...parsed.operands, ...valuesOf(parsed, "-a")];
      const isWholeLine = !hasOption(parsed, "-n -N -u") && valuesOf(parsed, "-d").join("") === "";
      return readInto(names.length > 0 ? names : ["REPLY"], call, isWholeLine);
    },
  },
  "mapfile readarray": {
    flags: "-t",
    valued: "-n -s",
    check: ({ operands: [name = "MAPFILE"] }, call) => readInto([name], call, true),
  },
  "export local declare typeset readonly": { flags: "-a -A -r -x -g -p -f -F", check: declare },
  unset: {
    flags: "-v",
    check: ({ operands }, call) => {
      // With no such variable, `unset` removes the function, and calls reach the program of that name.
      for (const name of operands) call.assign(name, [""]);
      return operands.some((name) => call.isFunction(name)) ? notReadOnly("unset", ...operands) : undefined;
    },
  },
  set,
  shopt: {
    flags: "-s -u -p -q",
    check: ({ operands }) => {
      const other = operands.find((name) => !/^(globstar|nullglob|dotglob|extglob|failglob|nocase\w+)$/.test(name));
      return other === undefined ? undefined : notReadOnly("shopt", other);
    },
  },
  "wait jobs": { flags: "-n -l" },
  hash: { flags: "-r -t -l" },
  alias: { flags: "-p", maxOperands: 0 },
  history: { maxOperands: 1 },
  compgen: { flags: "-a -b -c -d -e -f -k -v", valued: "-A" },
};
