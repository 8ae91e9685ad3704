// One-liners that read a JSON file or print a fact. These are narrow vocabularies, not parsers: one word from outside
// them blocks the code.

import { isListed } from "../program.ts";

/** The code with each plain string emptied. A string with an escape or a line break in it stays, quotes and all. */
function withoutStrings(code: string): string {
  return code.replace(/'(?:[^'\\\n\r]|\\[nt])*'|"(?:[^"\\\n\r]|\\[nt])*"/g, "§");
}

const javaScriptFacts =
  /\brequire\((['"])[\w./@-]+\.json\1\)|\brequire\.resolve\((['"])[\w./@-]+\2\)|\bprocess\.(versions?|platform|arch|env|execPath|cwd\(\))/g;
const javaScriptCalls = /(?<![\w.])(console\.log|JSON\.stringify|Object\.(keys|values|entries))\(|\.join\(|\.sort\(\)/g;
const javaScriptDeclaration = /\b(?:const|let|var) +(\w|pkg|json|data|deps|config) *=/g;

export function isReadOnlyJavaScript(code: string): boolean {
  const rest = withoutStrings(code.replace(javaScriptFacts, " 0 "))
    .replace(javaScriptDeclaration, ";")
    .replace(javaScriptCalls, ",")
    .replace(/\|\| *\{\}/g, "");
  // With no call, assignment or keyword left, all that remains is looking up properties.
  if (!/^[\w\s.,;+*)[\]§?|]*$/.test(rest) || rest.includes("++")) return false;
  const names = rest.match(/(?<![\w.])[A-Za-z_]\w*/g) ?? [];
  return !rest.includes("...") && names.every((name) => /^(\w|pkg|json|data|deps|config|null)$/.test(name));
}

const pythonModules = /\bimport +(?:(?:json|sys|platform|csv|tomllib)(?:, *| *(?=[;\n]|$)))+(?=[;\n]|$)/g;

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

/** Printing lines or fields, or a plain substitution. Patterns that interpolate or embed code are left out. */
export function isReadOnlyPerl(code: string): boolean {
  const plain = code.replace(/^print ("?)(\$F\[-?\d+\]|\$[\d_.]|[ ,:]|\\[nt])+?\1(?= (if|unless|while) |;?$)/, "print");
  if (/@|\(\?\??\{|\(\*\{|\$[^\d/_.]|\$[\d_.]+ *[[{-]|\\c/.test(plain)) return false;
  const shape = plain.replace(/\/(?:\\.|[^/\\])*\//, "/…/");
  return (
    /^print( (if|unless|while) (\/…\/[gimsx]*|\d+ ?\.\. ?\d+))?;?$/.test(shape) ||
    /^s\/…\/(?:\\.|[^/\\])*\/[gims]*;?$/.test(shape)
  );
}

/** The database is read-only or in memory, so only files and programs are at stake. */
export function isReadOnlySql(sql: string): boolean {
  if (/^\.(tables|schema|indexes|databases|dump|mode|headers|import)( [\w%./-]+)*$/.test(sql)) return true;
  if (/\b(writefile|edit|load_extension|fts3_tokenizer)\b/i.test(sql)) return false;
  return /^\s*(select\b|pragma (table_info|index_list|foreign_key_list)\b)[^;\n]*;?\s*$/i.test(sql);
}
