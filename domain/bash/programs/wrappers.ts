import { type Arguments, type Call, digits, type Objection, type Table } from "../program.ts";
import { anyText, blur, isKnown, oneLineOf, quoted } from "../unknowns.ts";
import { hasOption, notReadOnly, valuesOf } from "../usage.ts";

function runOperands({ operands }: Arguments, call: Call): Objection {
  call.run(operands);
  return undefined;
}

function env({ operands }: Arguments, call: Call): Objection {
  const words = operands[0] === "-" ? operands.slice(1) : operands;
  const found = words.findIndex((word) => !word.includes("="));
  const start = found < 0 ? words.length : found;
  for (const assignment of words.slice(0, start)) call.setEnvironment(assignment);
  call.run(words.slice(start));
  return undefined;
}

function xargs(parsed: Arguments, call: Call): Objection {
  const words = parsed.operands.length > 0 ? parsed.operands : ["echo"];
  const splitsAsUsual = valuesOf(parsed, "-d --delimiter").every((each) => each === "\\n" || each === "\n");
  const isFromInput = splitsAsUsual && !hasOption(parsed, "-a --arg-file");
  const item = isFromInput ? oneLineOf(blur([call.input])) : anyText;
  const replacing = parsed.options.findLast(({ name }) => /^(-[IiJ]|--replace)$/.test(name));
  if (replacing !== undefined) {
    const placeholder = replacing.value ?? "{}";
    if (placeholder === "" || !isKnown(placeholder)) return notReadOnly("xargs", replacing.name);
    call.run(words.map((word) => word.replaceAll(placeholder, item)));
    // A later count of lines or arguments can cancel the replacement.
    if (!hasOption(parsed, "-L -l -J") && valuesOf(parsed, "-n --max-args").every((n) => n === "1")) return undefined;
  }
  const oneAtATime = valuesOf(parsed, "-n --max-args -L").join() === "1" && !hasOption(parsed, "-l");
  call.run(oneAtATime && item !== anyText ? [...words, item] : [...words, item, item]);
  return undefined;
}

function shell(parsed: Arguments, call: Call): Objection {
  const [first, ...args] = parsed.operands;
  const other = valuesOf(parsed, "-o").find((name) => !/^(pipefail|errexit|nounset|xtrace)$/.test(name));
  if (other !== undefined || first?.startsWith("+")) return notReadOnly(call.name, other ?? first ?? "");
  if (hasOption(parsed, "-n")) return undefined;
  const piped = first === undefined ? call.document : undefined;
  const script = hasOption(parsed, "-c") ? first : piped;
  if (script === undefined) return `${quoted(call.name, ...parsed.operands)} runs a script that cannot be checked`;
  // Where sh is dash, the `>` in `[[ a > b ]]` or `((a > b))` is a redirect, and `&>` ends the command.
  if (call.name !== "bash" && /\[\[\s|(?<!\$)\(\(|&>|\\'(?!')/.test(script)) {
    return `${quoted(call.name)} may read bash syntax differently (use \`bash -c\`)`;
  }
  call.runScript(script, args);
  return undefined;
}

/** zsh can run code from a glob's qualifiers and a parameter's flags, and `path` is its PATH. Plain commands mean the same. */
function zsh(parsed: Arguments, call: Call): Objection {
  const unquoted = (parsed.operands[0] ?? "").replace(/\\.|'[^']*'|"[^"$`\\]*"|(")/gs, (_text, opening) =>
    opening ? "$" : "_",
  );
  const mayDiffer = /[$(`#]|<<|(?<![\w/.-])(\w*path|\w*NULLCMD)(?![\w/.-])/.test(unquoted);
  return mayDiffer ? "`zsh` may read this script differently (use `bash -c`)" : shell(parsed, call);
}

/** The user's profile is trusted, as it is in a login shell. */
function source({ name, args }: Call): Objection {
  const isProfile = args.length === 1 && /^~\/\.(zshrc|zprofile|bashrc|bash_profile|profile)$/.test(args[0] ?? "");
  return isProfile ? undefined : notReadOnly(name, ...args);
}

/** Programs that run another command, which is judged in turn. */
export const wrappers: Table = {
  env: {
    flags: "-i -0 -v --ignore-environment --null",
    valued: "-u -C --unset --chdir",
    optionsFirst: true,
    check: env,
  },
  "timeout gtimeout": {
    flags: "-v --verbose --foreground --preserve-status",
    valued: "-k -s --kill-after --signal",
    optionsFirst: true,
    check: (parsed, call) => runOperands({ ...parsed, operands: parsed.operands.slice(1) }, call),
  },
  "time gtime": {
    flags: "-p -v -l -h -q --verbose --portability",
    valued: "-f --format",
    optionsFirst: true,
    check: runOperands,
  },
  nice: { flags: digits, valued: "-n --adjustment", optionsFirst: true, check: runOperands },
  ionice: { flags: "-t", valued: "-c -n", optionsFirst: true, check: runOperands },
  stdbuf: { valued: "-i -o -e --input --output --error", optionsFirst: true, check: runOperands },
  "builtin exec": { optionsFirst: true, check: runOperands },
  command: {
    flags: "-p -v -V",
    optionsFirst: true,
    check: (parsed, call) => (hasOption(parsed, "-v -V") ? undefined : runOperands(parsed, call)),
  },
  "xargs gxargs": {
    flags: "-0 -r -t -x --null --no-run-if-empty --verbose --exit --replace",
    valued: "-a -d -E -I -J -L -n -P -s -R -S --arg-file --delimiter --max-args --max-procs --max-chars",
    attached: "-i -l",
    optionsFirst: true,
    check: xargs,
  },
  "bash sh dash": {
    flags: "-c -n -e -u -x -v -f -l -s --norc --noprofile --login --posix",
    valued: "-o",
    optionsFirst: true,
    check: shell,
  },
  zsh: { flags: "-c -l -e -f --login", needs: "-c", optionsFirst: true, check: zsh },
  "source .": source,
  eval: (call) => {
    call.runScript(call.args.join(" "));
    return undefined;
  },
};
