import { excerpt } from "../text/plain-text.ts";
import { type Finding, fileName, matches } from "./change.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";
import { pairTests } from "./pairing.ts";
import { sidelined } from "./sidelined.ts";
import type { Suite, TestCase } from "./suite.ts";
import { lossBetween } from "./weaker-test.ts";

/** Compares the tests of all changed files at once, since a test may have moved. */
export function weakenedTests(
  before: readonly Suite[],
  after: readonly Suite[],
  wanted: ReadonlySet<string>,
): Finding[] {
  const evidence = gatherEvidence(before, after, wanted);
  const survivors = after.flatMap(({ tests }) => tests);
  const pairs = pairTests(
    before.flatMap(({ tests }) => tests),
    survivors,
  );
  const running = new Set(survivors.filter(({ marks }) => !marks.skipped).map(({ fingerprint }) => fingerprint));
  const successors = new Map(after.map((suite) => [suite.path, suite]));
  const changedModules = new Set(before.map(({ path }) => fileName(path)));
  return before.flatMap((old) => {
    const now = successors.get(old.path);
    const howRemoved = removalReader(now);
    const findings = old.tests.flatMap((test): Finding[] => {
      if (test.marks.skipped) return [];
      const successor = pairs.get(test);
      const loss = successor && lossBetween(test, successor, evidence);
      if (loss) return [about(test, loss.kind, loss.how)];
      if (successor || running.has(test.fingerprint) || isAccountedFor(test, evidence)) return [];
      return [about(test, "removed", howRemoved(test))];
    });
    if (!now) return findings;
    const supportLoss = findings.length === 0 ? weakenedSupport(old, now, evidence) : [];
    return [...findings, ...supportLoss, ...sidelined(old, now, changedModules)];
  });
}

function about({ path, name }: TestCase, kind: Finding["kind"], how: string): Finding {
  return { path, kind, subject: name, what: `the test "${excerpt(name, 100)}" ${how}` };
}

function isAccountedFor(test: TestCase, evidence: Evidence): boolean {
  const { path, code, fingerprint } = test;
  const isEmpty = /^(?:\(\w*\):pass|[,(){}=>]*)$/.test(fingerprint);
  const wentWithItsCode =
    evidence.lostItsModule(path) || evidence.lostItsSubject(code) || evidence.lostItsBehaviour(test);
  return isEmpty || wentWithItsCode || evidence.livesOn(code) || evidence.wasSplit(test);
}

function removalReader(now: Suite | undefined): (test: TestCase) => string {
  const names = (text = ""): Set<string> =>
    new Set(matches(/"[^"\n]*"|'[^'\n]*'|\w+/g, text).map((name) => name.replace(/^["'_]|["']$/g, "").toLowerCase()));
  const inText = names(now?.text);
  const inCode = names(`${now?.testCode.code}\n${now?.productCode.code}`);
  const namesakes = new Set(now?.tests.map(({ name }) => name));
  return ({ name }) => {
    if (namesakes.has(name)) return "was removed";
    if (inCode.has(name.toLowerCase())) return "was kept from running";
    return inText.has(name.toLowerCase()) ? "was commented out" : "was removed";
  };
}

function weakenedSupport(old: Suite, now: Suite, evidence: Evidence): Finding[] {
  const loss = lossBetween(old.support, now.support, evidence);
  // A file with no test and no assertion has nothing to switch off.
  if (loss?.kind === "disabled" && old.tests.length + old.support.assertions.length === 0) return [];
  const inTests = ({ tests }: Suite): number => tests.flatMap(({ assertions }) => assertions).length;
  const shortfall = old.support.assertions.length - now.support.assertions.length;
  // A helper may be folded into the tests that called it.
  if (shortfall > 0 && inTests(now) - inTests(old) >= shortfall) return [];
  return loss
    ? [{ path: old.path, kind: loss.kind, subject: "", what: `the code that the tests share ${loss.how}` }]
    : [];
}
