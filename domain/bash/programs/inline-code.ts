// One-liners that read a JSON file or print a fact. These are narrow vocabularies, not parsers: one word from outside
// them blocks the code.

import { isListed } from "../program.ts";

/** The code with each plain string emptied. A string with an escape or a line break in it stays, quotes and all. */
function withoutStrings(code: string): string {
  return code.replace(/'(?:[^'\\\n\r]|\\[nt])*'|"(?:[^"\\\n\r]|\\[nt])*"/g, "§");
}

export function isReadOnlyJavaScript(code: string): boolean {
  const rest = withoutStrings(
    code.replace(/\brequire\((['"])[\w./@-]+\.json\1\)|\brequire\.resolve\((['"])[\w./@-]+\2\)/g, " 0 "),
  )
    .replace(/\b(const|let|var) +([a-z]{1,4}) *=/g, "")
    .replace(
      /(?<![\w.])(console\.log|JSON\.stringify|Object\.(keys|values|entries)|process\.cwd)\(|\.(join|sort)\(/g,
      ",",
    )
    .replace(/\|\| *\{\}/g, "");
  // With no call, assignment or keyword left, all that remains is looking up properties.
  if (!/^[\w\s.,;+*)[\]§?|]*$/.test(rest) || rest.includes("++")) return false;
  return (rest.match(/(?<![\w.])[A-Za-z_]\w*/g) ?? []).every((name) => /^(process|(?!new|void)[a-z]{1,4})$/.test(name));
}

const pythonModules = /\bimport +(?:(?:json|sys|platform|csv|tomllib)\b *,? *)+(?=[;\n]|$)/g;

const pythonWords = `print len list sorted sum min max set dict str int for in if else not and or with as None True False
  json load loads dumps indent sort_keys sys stdin version version_info executable prefix path platform python_version
  machine csv reader DictReader tomllib keys values items get join read readlines strip split splitlines data line row`;

export function isReadOnlyPython(code: string): boolean {
  // A letter before a quote may make an f-string, which holds code.
  if (/'''|"""/.test(code) || /\w§/.test(withoutStrings(code))) return false;
  const rest = withoutStrings(code.replace(/\bopen\((['"])[\w./@ -]+\1(, *(['"])rb?\3)?\)/g, "(0)")).replace(
    pythonModules,
    "",
  );
  if (!/^[\w\s.,;:+*/=<>!()[\]{}§-]*$/.test(rest)) return false;
  return (rest.match(/[A-Za-z_]\w*/g) ?? []).every((name) => /^[a-z]$/.test(name) || isListed(name, pythonWords));
}

/** Printing lines by a pattern, or a plain substitution. Patterns that interpolate or embed code are left out. */
export function isReadOnlyPerl(code: string): boolean {
  if (/@|\(\?\??\{|\(\*\{|\$[^\d/_. ]|\$[\d_.]+ *[[{-]|\\c/.test(code.replaceAll("$1\\n", ""))) return false;
  const shape = code.replace(/\/(?:\\.|[^/\\])*\//, "/…/");
  return (
    /^print( (\$1|"\$1\\n"))? (if|unless|while) \/…\/[gimsx]*;?$/.test(shape) ||
    /^s\/…\/(?:\\.|[^/\\])*\/[gims]*;?$/.test(shape)
  );
}

export function isReadOnlySql(sql: string): boolean {
  if (/^\.(tables|schema|indexes|databases)( [\w%]+)?$/.test(sql)) return true;
  if (/\b(writefile|edit|load_extension|fts3_tokenizer)\b/i.test(sql)) return false;
  return /^\s*(select\b|pragma (table_info|index_list|foreign_key_list)\b)[^;\uFDD1-\uFDD3]*;?\s*$/i.test(sql);
}
