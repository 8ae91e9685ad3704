import { type Arguments, type Call, lookUp, type Objection, type Table } from "../program.ts";
import { anyText, isKnown, quoted } from "../unknowns.ts";
import { hasOption, judgeProgram, notReadOnly, valuesOf } from "../usage.ts";
import { isReadOnlyJavaScript, isReadOnlyPerl, isReadOnlyPython, isReadOnlySql } from "./inline-code.ts";
import { pip } from "./package-managers.ts";

const maxInlineLength = 2000;

function judgeCode(code: string | undefined, isReadOnly: (code: string) => boolean, { name, args }: Call): Objection {
  if (code !== undefined && code.length <= maxInlineLength && isKnown(code) && isReadOnly(code)) return undefined;
  return `${quoted(name, ...args)} runs code that cannot be shown to only read`;
}

const pythonModules: Table = {
  pip,
  "json.tool": {
    flags: "--sort-keys --compact --json-lines --no-ensure-ascii --tab",
    valued: "--indent",
    maxOperands: 1,
  },
  "site sysconfig platform": { flags: "--user-site --user-base", maxOperands: 0 },
  "ast tokenize": { maxOperands: 1 },
  "zipfile tarfile": { flags: "-l --list", needs: "-l --list" },
};

function python(call: Call): Objection {
  const start = call.args.findIndex((word) => !/^-[BIEsSu]+$/.test(word));
  const [mode, subject = "", ...args] = start < 0 ? [] : call.args.slice(start);
  if (mode === "-c") return judgeCode(subject, isReadOnlyPython, call);
  if (mode !== "-m") {
    return judgeCode(mode === undefined || mode === "-" ? call.document : undefined, isReadOnlyPython, call);
  }
  const name = `${call.name} -m ${subject}`;
  const module = lookUp(pythonModules, subject);
  if (subject === "pip" && args.join() === "--version") return undefined;
  return module === undefined ? notReadOnly(name) : judgeProgram(module, { ...call, name, args });
}

function node(parsed: Arguments, call: Call): Objection {
  if (hasOption(parsed, "-c --check")) {
    return parsed.options.length === 1 ? undefined : notReadOnly(call.name, ...call.args);
  }
  const codes = [...valuesOf(parsed, "-e -p -pe --eval --print"), ...parsed.operands];
  const isInline = codes.length === 1 && parsed.operands.length === 0;
  return judgeCode(isInline ? codes[0] : undefined, isReadOnlyJavaScript, call);
}

export const interpreters: Table = {
  "python python3": python,
  "node nodejs": {
    unbundled: true,
    optionsFirst: true,
    flags: "-c --check",
    valued: "-e -p -pe --eval --print",
    check: node,
  },
  perl: {
    flags: "-a -n -p -l -w -0 -7",
    valued: "-e",
    optionsFirst: true,
    check: (parsed, call) => {
      // Perl opens its operands with the two-argument `open`, to which `>file` and `command|` are not names.
      const hasPlainFiles = parsed.operands.every((file) => !/[<>|]/.test(file) && !file.includes(anyText));
      return judgeCode(hasPlainFiles ? valuesOf(parsed, "-e").join("\n") : undefined, isReadOnlyPerl, call);
    },
  },
  ruby: { flags: "-c -w", needs: "-c", optionsFirst: true },
  php: { flags: "-l -m -i --ini", needs: "-l -m -i --ini", optionsFirst: true },
  sqlite3: {
    unbundled: true,
    flags: "-readonly --readonly -header -column -json -csv -line -box -table -markdown -version",
    valued: "-cmd -separator",
    check: (parsed, call) => {
      const [database = ":memory:", ...statements] = parsed.operands;
      // Opening a database that is not there creates it.
      const staysAsItIs = /^(:memory:|file:[\w./-]+\?mode=ro)$/.test(database);
      if (!staysAsItIs && !hasOption(parsed, "-readonly --readonly")) return "`sqlite3` needs -readonly";
      if (hasOption(parsed, "-version")) return undefined;
      const scripts = [...valuesOf(parsed, "-cmd"), ...(statements.length > 0 ? statements : [call.document])];
      return scripts.map((sql) => judgeCode(sql, isReadOnlySql, call)).find(Boolean);
    },
  },
};
