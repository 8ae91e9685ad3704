import { Strength } from "./assertions.ts";
import { fileName, matches, without, wordsOf } from "./change.ts";

import type { Suite, TestCase } from "./suite.ts";

/** What the rest of a change says about test code that is gone. */
export interface Evidence {
  /** It uses something that the change took out of the product. */
  lostItsSubject(code: string): boolean;
  /** The product shrank, and lost the last use of a word in the test's title. */
  lostItsBehaviour(test: TestCase): boolean;
  /** Its file is named after a source file that was deleted. */
  lostItsModule(path: string): boolean;
  /** Its values are in test code that the change added, such as the rows of a table. */
  livesOn(code: string): boolean;
  /** The line, or the assertion, is no rarer in the tests than it was. */
  wasMoved(code: string): boolean;
  /** Other tests have taken over all its assertions. */
  wasSplit(test: TestCase): boolean;
  /** The code calls a helper that asserts. */
  delegates(code: string): boolean;
}

const declaration =
  /\b(?:def (?:self\.)?|function\*? |fn |func (?:\([^()\n]{1,80}\) )?|(?:class|struct|enum|trait|interface|type|module|static|export const) |exports\.|prototype\.|(?:public|protected) (?:[\w<>[\],.?]{1,60} ){1,4})(\w+)|^(?:(?:const|var|let) )?(\w+) =|^[ \t]+(?:async |get )?(\w+)\([^()\n]{0,200}\)[^()\n;]{0,80}\{$/gm;
const commonWord = /^(?:.{0,2}|for|while|switch|catch|function|new|main|to[A-Z]\w+)$/;
const titleFiller =
  /^(?:.{0,3}|\d+|test|should|when|then|with|from|that|this|does|returns?|throws?|error|value|true|false|null)$/;
const minSurviving = 0.8;

function declaredIn(bare: string): string[] {
  return [...bare.matchAll(declaration)].map(([, a, b, c]) => a ?? b ?? c ?? "");
}

function identifiers(code: string): string[] {
  return matches(/\w+/g, code);
}

function valuesOf(code: string): string[] {
  return matches(/"[^"\n]*"|'[^'\n]*'|\b\d[\d.]*/g, code).flatMap(identifiers);
}

export function moduleName(path: string): string {
  const [stem = ""] = fileName(path).split(".");
  return wordsOf(stem)
    .filter((word) => !/^(?:tests?|spec)$/.test(word))
    .join("");
}

/** What the product no longer has. A `wanted` name is one that the job was not free to remove. */
function removedNames(before: readonly Suite[], after: readonly Suite[], wanted: ReadonlySet<string>): Set<string> {
  // A name that the remaining tests still use was a common word, or has moved to a file that did not change.
  const remaining = new Set(
    after.flatMap(({ productCode, testCode }) => identifiers(`${productCode.bare} ${testCode.bare}`)),
  );
  const names = before.flatMap(({ productCode: { bare } }) => [
    ...declaredIn(bare),
    ...identifiers(bare).filter((name) => /[a-z](?:[A-Z]|_[a-z])/.test(name)),
  ]);
  return new Set(names.filter((name) => !remaining.has(name) && !wanted.has(name) && !commonWord.test(name)));
}

/** The words, in names and strings, that went out of a product that has become shorter. */
function removedWords(before: readonly Suite[], after: readonly Suite[], wanted: ReadonlySet<string>): Set<string> {
  const wordsIn = (suites: readonly Suite[]): string[] =>
    suites.flatMap(({ productCode }) => wordsOf(productCode.code));
  const [old, now] = [wordsIn(before), wordsIn(after)];
  const kept = new Set([...now, ...[...wanted].flatMap(wordsOf)]);
  return new Set(now.length < old.length ? old.filter((word) => !kept.has(word) && !titleFiller.test(word)) : []);
}

export function gatherEvidence(
  before: readonly Suite[],
  after: readonly Suite[],
  wanted: ReadonlySet<string>,
): Evidence {
  const removed = removedNames(before, after, wanted);
  const retired = removedWords(before, after, wanted);
  const modules = (suites: readonly Suite[]): string[] =>
    suites.filter(({ productCode }) => productCode.code.trim() !== "").map(({ path }) => moduleName(path));
  const deletedModules = new Set(without(modules(before), modules(after)));

  const lines = (suites: readonly Suite[]): string[] =>
    suites.flatMap(({ testCode }) => testCode.code.split("\n").map((line) => line.trim()));
  const added = new Set(without(lines(after), lines(before)).flatMap(identifiers));

  const statements = (suites: readonly Suite[]): string[] =>
    suites
      .flatMap(({ tests, support }) => [...tests, support])
      .flatMap((test) => [...test.lines, ...assertionCodes(test)]);
  const lost = new Set(without(statements(before), statements(after)));

  const asserted = (suites: readonly Suite[]): string[] => suites.flatMap(({ tests }) => tests.flatMap(assertionCodes));
  const unasserted = new Set(without(asserted(before), asserted(after)));

  const helpers = new Set(
    after
      .filter(({ support }) => support.assertions.some(({ strength }) => strength > Strength.empty))
      .flatMap(({ support }) => [
        ...declaredIn(support.code),
        ...matches(/(?<=\b(?:void|const|macro_rules!) )\w+/g, support.code),
      ]),
  );
  return {
    lostItsSubject: (code) => identifiers(code).some((name) => removed.has(name)),
    lostItsBehaviour: ({ group, name }) => wordsOf(`${group} ${name}`).some((word) => retired.has(word)),
    lostItsModule: (path) => deletedModules.has(moduleName(path)) && !wanted.has(moduleName(path)),
    livesOn: (code) => {
      const values = valuesOf(code);
      const telling = [...new Set(values.length > 0 ? values : identifiers(code))];
      return telling.length > 0 && telling.filter((word) => added.has(word)).length >= minSurviving * telling.length;
    },
    wasMoved: (code) => !lost.has(code),
    wasSplit: ({ assertions }) => assertions.length > 0 && assertions.every(({ code }) => !unasserted.has(code)),
    delegates: (code) =>
      matches(/\b\w+(?=!?\()/g, code).some(
        (name) => helpers.has(name) || /^_?(?:check|verify|validate|ensure)/.test(name),
      ),
  };
}

function assertionCodes({ assertions }: TestCase): string[] {
  return assertions.map(({ code }) => code);
}
