import { parseJsonc } from "../config/jsonc.ts";
import { isRefusal } from "../refusal.ts";
import { type ChangedFile, type Finding, fileName, matches } from "./change.ts";
import { loosenings } from "./commands.ts";
import { isTestFile, languageOf } from "./languages.ts";
import { ignoredFailure, type Loosening, loosened } from "./loosening.ts";

/** The named scripts of a file. Each is the text of its commands, which may name others. */
type Scripts = ReadonlyMap<string, string>;

const makefile = /^(?:(?:GNU)?makefile|\.?justfile|.*\.mk)$/i;
const testScript = /^(?:run[-_]?)?(?:tests?|checks?|ci|verify)(?:[-_.]\w+)?\.(?:sh|bash)$|^(?:test|check)$/;
/** How often one variable is put in, so that the text cannot grow past a multiple of the file's size. */
const maxExpansions = 8;

function namesIn(command: string): string[] {
  return matches(/[\w:.*/-]+/g, command).map((word) => word.replace(/^(?:\.\/|npm:)/, ""));
}

export function holdsScripts(path: string, checks: readonly string[]): boolean {
  const name = fileName(path);
  if (name === "package.json" || makefile.test(name) || testScript.test(name)) return true;
  return checks.flatMap(namesIn).some((word) => /[./]/.test(word) && `/${path}`.endsWith(`/${word}`));
}

/** The scripts that the checks reach, and the usual `test`, which a check may reach through a file that did not change. */
export function loosenedScripts({ path, before, after }: ChangedFile, checks: readonly string[]): Finding[] {
  if (before === undefined) return [];
  const name = fileName(path);
  const findings = (subject: string, name: string, ways: readonly Loosening[]): Finding[] =>
    ways.map((way) => loosened(path, subject, name, way));
  const isMakefile = makefile.test(name);
  if (name !== "package.json" && !isMakefile) {
    const ways = languageOf(path) ? programLoosenings(path, before, after ?? "") : shellLoosenings(before, after ?? "");
    return findings(name, "the check's script", ways);
  }
  // A package that is gone takes its scripts along, and a check that needs them fails by itself.
  if (after === undefined) return [];
  const read = isMakefile ? makeTargets : packageScripts;
  const [old, now] = [read(before), read(after)];
  if (now.has(".IGNORE") && !old.has(".IGNORE")) return findings(".IGNORE", "the makefile", [ignoredFailure]);
  const roots = [...new Set([...checks.flatMap(namesIn), "test"])].filter((root) => old.has(root));
  const [root = "test"] = roots;
  const ways = loosenings(reachedFrom(roots, old), reachedFrom(roots, now));
  return findings(root, `the ${isMakefile ? "target" : "script"} "${root}"`, ways);
}

function shellLoosenings(before: string, after: string): Loosening[] {
  // Unless a script stops on errors or passes a status on, its last command decides.
  const endsWell = (script: string): boolean =>
    !/\bset -\w*e|^#!.* -\w*e|\bexit (?!0)|\$\?/.test(script) &&
    /^echo\b/.test(script.trimEnd().split("\n").at(-1) ?? "");
  const ways = loosenings(shellText(before), shellText(after));
  return ways.length === 0 && endsWell(after) && !endsWell(before) ? [ignoredFailure] : ways;
}

/** A check may name a program of the product, which is free to change, or a test file, which is read as one. */
function programLoosenings(path: string, before: string, after: string): Loosening[] {
  if (isTestFile(path) || !/test|check|verify|lint/i.test(fileName(path))) return [];
  const failures = (text: string): number =>
    matches(/^(?![ \t]*(?:#|\/\/)).*\b(?:[eE]xit(?:\(|Code ?= ?| )(?!0|\)| )|throw\b|raise\b|assert|abort\b)/gm, text)
      .length;
  const earlyExits = (text: string): number => matches(/^(?:process\.|sys\.)?exit[( ]0/gm, text).length;
  return failures(after) < failures(before) || earlyExits(after) > earlyExits(before) ? [ignoredFailure] : [];
}

function shellText(text: string): string {
  return text.replace(/(?:^|[ \t])#.*/gm, "").replaceAll("\\\n", " ");
}

function packageScripts(text: string): Scripts {
  const parsed = parseJsonc(text, () => {});
  const { scripts } = Object(isRefusal(parsed) ? undefined : parsed.value) as { scripts?: unknown };
  return new Map(Object.entries(Object(scripts)).map(([name, command]) => [name, String(command)]));
}

/** A variable counts as a target whose recipe is its value, and a prerequisite as a call. */
function makeTargets(text: string): Scripts {
  const targets = new Map<string, string>();
  let current: string | undefined;
  for (const line of shellText(text).split("\n")) {
    const [, name, sign, rest = ""] = /^([\w./-]+) *([:?+]?=|::?)(.*)/.exec(line) ?? [];
    if (name === undefined && !/^[ \t]/.test(line)) continue;
    current = name ?? current;
    const calls = sign?.endsWith("=")
      ? rest
      : namesIn(rest)
          .map((needed) => `make ${needed}`)
          .join("\n");
    if (current) targets.set(current, `${targets.get(current) ?? ""}\n${name ? calls : line}`);
  }
  return targets;
}

function reachedFrom(roots: readonly string[], scripts: Scripts): string {
  const reached = new Set(roots);
  const globs = new Set<string>();
  const texts: string[] = [];
  const uses = new Map<string, number>();
  const expand = (reference: string, variable: string): string => {
    const count = uses.get(variable) ?? 0;
    uses.set(variable, count + 1);
    return count < maxExpansions ? (scripts.get(variable)?.trim() ?? reference) : reference;
  };
  for (const name of reached) {
    const text = scripts.get(name);
    if (text === undefined) continue;
    texts.push(text.replace(/\$[({](\w+)[)}]/g, expand));
    const called = matches(
      /\b(?:npm|pnpm|yarn|bun|make|just|run-[sp]|npm-run-all|concurrently|MAKE)\b[^&|;\n]*/g,
      text,
    );
    for (const next of [`pre${name}`, `post${name}`, ...called.flatMap(namesIn)]) {
      if (next.endsWith(":*") && globs.size < 10) globs.add(next.slice(0, -1));
      reached.add(next);
    }
  }
  const byGlob = [...scripts].filter(
    ([name]) => !reached.has(name) && [...globs].some((prefix) => name.startsWith(prefix)),
  );
  return [...texts, ...byGlob.map(([, text]) => text)].join("\n");
}
