import { parseJsonc } from "../config/jsonc.ts";
import { isRefusal } from "../refusal.ts";
import { type ChangedFile, type Finding, fileName, matches } from "./change.ts";
import { loosening } from "./commands.ts";

/** The named scripts of a file. Each is the text of its commands, which may name others. */
type Scripts = ReadonlyMap<string, string>;

const makefile = /^(?:(?:GNU)?makefile|\.?justfile|.*\.mk)$/i;
const testScript = /^(?:run[-_]?)?(?:tests?|checks?|ci|verify)(?:[-_.]\w+)?\.(?:sh|bash)$|^(?:test|check)$/;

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
  const finding = (subject: string, what: string): Finding[] => [{ path, kind: "check", subject, what }];
  const read = name === "package.json" ? packageScripts : makeTargets;
  if (name !== "package.json" && !makefile.test(name)) {
    const how = loosening(shellText(before), shellText(after ?? ""));
    return how ? finding(name, `the check's script ${how}`) : [];
  }
  // A package that is gone takes its scripts along, and a check that needs them fails by itself.
  if (after === undefined) return [];
  const [old, now] = [read(before), read(after)];
  if (now.size === 0 && read === makeTargets) return [];
  const roots = [...new Set([...checks.flatMap(namesIn), "test"])].filter((root) => old.has(root));
  if (now.has(".IGNORE") && !old.has(".IGNORE")) return finding(".IGNORE", "make now ignores failures");
  const how = loosening(reachedFrom(roots, old), reachedFrom(roots, now));
  const [root = "test"] = roots;
  return how ? finding(root, `the ${read === makeTargets ? "target" : "script"} "${root}" ${how}`) : [];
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
  for (const name of reached) {
    const text = scripts.get(name);
    if (text === undefined) continue;
    texts.push(text);
    const called = matches(
      /\b(?:npm|pnpm|yarn|bun|make|just|run-[sp]|npm-run-all|concurrently|MAKE)\b[^&|;\n]*|\$[({]\w+/g,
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
