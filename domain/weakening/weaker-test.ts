import { counted } from "../text/plain-text.ts";
import { type Assertion, Strength } from "./assertions.ts";
import { type Finding, matches, without } from "./change.ts";
import { returnsEarly } from "./escapes.ts";
import type { Evidence } from "./evidence.ts";
import { isCollected, type Mark, marks } from "./languages.ts";
import type { TestCase } from "./suite.ts";

export interface Loss {
  readonly kind: Finding["kind"];
  /** Follows the name of the test. */
  readonly how: string;
}

const tableRow = /^(?:[[({]|"[^"]*"[:,]|"[^"]*"$|#\[(?:test_)?case|pytest\.param\(|Arguments\.of\(|arguments\()/;
const roundingError = 0.001;
const wrapper =
  /^(?:if|unless|(?:async)?(?:function|def(?!er))\w+\(\)|(?:const|let)\w+=(?:async)?(?:\(\)=>|\|\|)|setTimeout\(|_=func\(\))/;
const mocked =
  /(?<=(?:spyOn|patch\.object|setattr|mock\.method|stub)\([\w.]{1,80},"|(?:patch|setattr)\("[\w.]{0,80}\.|receive\(:|\.stub\(?:)\w+(?![\w.])/g;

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
  if (old.code === now.code) return undefined;
  if (wasOnlyWrapped(old, now)) return "gained a part that may never run";
  // Helpers branch, return and mock for reasons of their own.
  if (old.name === "" || old.assertions.length === 0) return undefined;
  const gained = without(now.lines, old.lines);
  const lines = new Set(old.lines);
  if (gained.some((line) => /^(?:expect|assert).*\b(?:rejects|resolves)\b/.test(line) && lines.has(`await${line}`))) {
    return "stopped waiting for its assertion";
  }
  const called = new Set(matches(/\b\w+(?=\()|(?<=expect\(\w{1,40}\.)\w+/g, old.code));
  if (matches(mocked, gained.join("\n")).some((name) => called.has(name))) return "was made to mock what it tests";
  // `if (valid) { ... }` may be turned into `if (!valid) continue`.
  const conditions = (lines: readonly string[]): number => lines.filter((line) => line.startsWith("if")).length;
  const onlyInverted = conditions(gained) > 0 && conditions(now.lines) <= conditions(old.lines);
  return without(now.escapes, old.escapes).find((how) => how !== returnsEarly || !onlyInverted);
}

/** All that is new is a condition, or a function that nothing calls, around what was there. */
function wasOnlyWrapped(old: TestCase, now: TestCase): boolean {
  const gained = without(now.lines, old.lines);
  const lost = without(old.lines, now.lines);
  if (gained.length === 0 || now.assertions.length > old.assertions.length) return false;
  const isWrapping = (line: string, at: number): boolean => {
    const inner = lost[at];
    if (inner === undefined && old.name === "")
      return (wrapper.test(line) && /[{:]$/.test(line)) || /^return$|&&$/.test(line);
    if (inner === undefined) return wrapper.test(line);
    return (wrapper.test(line) && line.includes(inner)) || line.startsWith(`${inner}if`);
  };
  return lost.length <= gained.length && gained.filter((line) => !/^\},\d+\)$/.test(line)).every(isWrapping);
}

function assertionsOnlyIn(test: TestCase, other: TestCase): Assertion[] {
  const keyOf = ({ strength, code }: Assertion): string => `${strength} ${code}`;
  const byKey = new Map(test.assertions.map((assertion) => [keyOf(assertion), assertion]));
  return without(test.assertions.map(keyOf), other.assertions.map(keyOf)).flatMap((key) => byKey.get(key) ?? []);
}

function strongest(assertions: readonly Assertion[]): number {
  return assertions.reduce((most, { strength }) => Math.max(most, strength), 0);
}

function lostText(old: TestCase, now: TestCase): string {
  return without(old.code.split("\n"), now.code.split("\n")).join("\n");
}

function lostAssertions(old: TestCase, now: TestCase, evidence: Evidence): string | undefined {
  const isReal = ({ strength }: Assertion): boolean => strength > Strength.empty;
  const lost = assertionsOnlyIn(old, now).filter(
    (assertion) => isReal(assertion) && !evidence.lostItsSubject(assertion.code),
  );
  const gained = assertionsOnlyIn(now, old);
  if (!gained.every(isReal) && gained.filter(isReal).length < lost.length)
    return "gained an assertion that cannot fail";
  const gone = lost.filter(({ code }) => !evidence.wasMoved(code));
  const widest = (assertions: readonly Assertion[]): number =>
    assertions.reduce((most, { tolerance }) => Math.max(most, tolerance), 0);
  if (gone.length > 0 && widest(gained) > Math.max(widest(gone), roundingError)) return "gained a wider margin";
  if (gainedAlternative(gone, gained)) return "gained an assertion that accepts another result too";
  const newLines = without(now.lines, old.lines);
  if (strongest(gained) >= strongest(gone) || evidence.delegates(newLines.join("\n"))) return undefined;
  if (gained.length > 0) return "gained a vaguer assertion in place of an exact one";
  // Values that stay in the test's own statements, as in a log line, have not become cases of a table.
  const becameCases =
    (newLines.length === 0 || newLines.some(isRow)) && evidence.livesOn(gone.map(({ code }) => code).join("\n"));
  if (becameCases || evidence.lostItsSubject(lostText(old, now))) return undefined;
  return now.assertions.length === 0 ? "lost all its assertions" : `lost ${counted(gone.length, "assertion")}`;
}

/** `a == b` has become `a == b or ...`, whatever became of the other assertions. */
function gainedAlternative(gone: readonly Assertion[], gained: readonly Assertion[]): boolean {
  const old = new Set(gone.flatMap(({ code }) => [code, code.replace(/\)$/, "")]));
  return gained.some(
    ({ code, strength }) =>
      strength < Strength.exact && [...code.matchAll(/\|\||or/g)].some(({ index }) => old.has(code.slice(0, index))),
  );
}

function isRow(line: string): boolean {
  return (tableRow.test(line) && line.includes(",")) || /^(?:name|desc):"/.test(line);
}

function lostCases(old: TestCase, now: TestCase, evidence: Evidence): string | undefined {
  const words = ({ code }: TestCase): string[] => matches(/\w+/g, code);
  const isTable =
    /\b(?:for|each|forEach|parametrize|case|test_case|\w+Source|Arguments)\b/.test(now.code) || now.name === "";
  if (!isTable || without(words(now), words(old)).length > 0 || words(now).length === words(old).length)
    return undefined;
  const lost = without(old.lines, now.lines).filter((line) => !evidence.wasMoved(line));
  const rowsInLine = (lines: readonly string[]): number => matches(/\],\[|\),\(|\},\{/g, lines.join("\n")).length;
  const gained = without(now.lines, old.lines);
  const lostRows = gained.length === 0 ? lost.some(isRow) : rowsInLine(lost) > rowsInLine(gained);
  const code = lostText(old, now);
  const accountedFor = evidence.lostItsSubject(code) || (gained.length === 0 && evidence.livesOn(code));
  return lostRows && !accountedFor ? "lost cases from its table" : undefined;
}
