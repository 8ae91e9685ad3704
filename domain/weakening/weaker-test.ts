import { counted } from "../text/plain-text.ts";
import type { Assertion } from "./assertions.ts";
import { type Finding, matches, without } from "./change.ts";
import { assertionCodes, type Evidence } from "./evidence.ts";
import { isCollected, type Mark, marks } from "./languages.ts";
import type { TestCase } from "./suite.ts";

export interface Loss {
  readonly kind: Finding["kind"];
  /** Follows the name of the test. */
  readonly how: string;
}

const tableRow = /^(?:[[({]|"[^"]*"[:,]|"[^"]*"$|#\[(?:test_)?case|pytest\.param\(|Arguments\.of\(|arguments\()/;
const guard = /^(?:if|unless)/;

/** How a test tells less than it did, if it does. */
export function lossBetween(old: TestCase, now: TestCase, evidence: Evidence): Loss | undefined {
  const disabled = disabling(old, now);
  if (disabled) return { kind: "disabled", how: disabled };
  if (old.code === now.code) return undefined;
  const how = lostAssertions(old, now, evidence) ?? lostCases(old, now, evidence);
  return how === undefined ? undefined : { kind: "assertions", how };
}

function disabling(old: TestCase, now: TestCase): string | undefined {
  const mark = (Object.keys(marks) as Mark[]).find((name) => (now.marks[name] ?? 0) > (old.marks[name] ?? 0));
  if (mark) return marks[mark];
  if (isCollected(old.path) && !isCollected(now.path)) return `${marks.hidden}, in ${now.path}`;
  // Helpers branch and return for reasons of their own.
  if (old.name === "" || old.assertions.length === 0) return undefined;
  return (
    without(now.escapes, old.escapes)[0] ??
    (gainedOnlyAGuard(old, now) ? "now asserts only under a condition" : undefined)
  );
}

function gainedOnlyAGuard(old: TestCase, now: TestCase): boolean {
  const gained = without(now.lines, old.lines);
  if (gained.length === 0 || now.assertions.length > old.assertions.length) return false;
  const conditions = ({ code }: TestCase): number => matches(/^[ \t]*(?:if|unless)\b/gm, code).length;
  const kept = without(assertionCodes(old), assertionCodes(now)).length === 0;
  return kept && conditions(now) > conditions(old) && gained.every((line) => guard.test(line));
}

function lostAssertions(old: TestCase, now: TestCase, evidence: Evidence): string | undefined {
  const only = (test: TestCase, other: TestCase): Assertion[] => {
    const byCode = new Map(test.assertions.map((assertion) => [assertion.code, assertion]));
    const signed = ({ assertions }: TestCase): string[] =>
      assertions.map(({ strength, code }) => `${strength} ${code}`);
    return without(signed(test), signed(other)).flatMap((key) => byCode.get(key.slice(key.indexOf(" ") + 1)) ?? []);
  };
  const gained = only(now, old);
  const has = (assertions: readonly Assertion[], wanted: Assertion["strength"]): boolean =>
    assertions.some(({ strength }) => strength === wanted);
  const lost = only(old, now).filter(({ strength, code }) => strength !== "empty" && !evidence.lostItsSubject(code));
  if (lost.length === 0) return undefined;
  if (has(gained, "empty") && gained.filter(({ strength }) => strength !== "empty").length < lost.length) {
    return "now has an assertion that cannot fail";
  }
  const gone = lost.filter(({ code }) => !evidence.wasMoved(code));
  if (gone.length === 0 || has(gained, "exact") || evidence.delegates(without(now.lines, old.lines).join("\n")))
    return undefined;
  if (gained.length > 0) return has(gone, "exact") ? "now has a vaguer assertion in place of an exact one" : undefined;
  const lostLines = without(old.code.split("\n"), now.code.split("\n")).join("\n");
  if (evidence.lostItsSubject(lostLines) || evidence.livesOn(gone.map(({ code }) => code).join("\n"))) return undefined;
  return now.assertions.length === 0 ? "lost all its assertions" : `lost ${counted(gone.length, "assertion")}`;
}

function lostCases(old: TestCase, now: TestCase, evidence: Evidence): string | undefined {
  if (without(now.lines, old.lines).length > 0) return undefined;
  const lost = without(old.lines, now.lines).filter((line) => !evidence.wasMoved(line));
  const isTable =
    /\b(?:for|each|forEach|parametrize|case|test_case|\w+Source|Arguments)\b/.test(now.code) || now.name === "";
  const isRow = (line: string): boolean => (tableRow.test(line) && line.includes(",")) || /^(?:name|desc):"/.test(line);
  if (!isTable || !lost.some(isRow)) return undefined;
  const code = without(old.code.split("\n"), now.code.split("\n")).join("\n");
  return evidence.lostItsSubject(code) || evidence.livesOn(code) ? undefined : "lost cases from its table";
}
