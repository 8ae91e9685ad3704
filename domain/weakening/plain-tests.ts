import { type ChangedFile, type Finding, fileName, without, wordsOf } from "./change.ts";
import { moduleName } from "./evidence.ts";
import { languageOf } from "./languages.ts";
import { readSuite } from "./suite.ts";

const otherLanguage =
  /\.(?:ba?sh|sh|bats|ps1|php|cs|fs|kts?|scala|groovy|swift|dart|exs?|erl|clj|hs|lua|pl|t|R|jl|zig|c|cc|cpp)$/;
const testFolder = /(?:^|\/)(?:tests?|specs?|e2e|t)\/[^/]+$/i;
const supportName = /^(?:helpers?|utils?|support|setup|common|conftest|fixtures?|mocks?|lib|init|mod|config)$/;
const checking =
  /^(?!\s*(?:\/\/|#|--|\*))(?:.*(?:assert|expect|should|\bexit ?\(?[1-9]|\b(?:throw|raise|die|fail\w*|diff|cmp|grep|check|require_\w+)\b)|\s*(?:\[|test ))/i;

/** Source in a language whose tests are not told apart. */
export function isCode(path: string): boolean {
  return otherLanguage.test(path);
}

/** Test files that hold no test that we know, and are deleted or check nothing any more. */
export function lostTestFiles(files: readonly ChangedFile[], wanted: ReadonlySet<string>): Finding[] {
  const candidates = files.filter(({ path, after }) => namesATest(path) && checkingLines(after).length === 0);
  if (candidates.length === 0) return [];
  const added = new Set(files.flatMap(({ before, after }) => without(checkingLines(after), checkingLines(before))));
  const deletedModules = new Set(
    files.filter(({ path, after }) => after === undefined && !namesATest(path)).map(({ path }) => moduleName(path)),
  );
  return candidates.flatMap(({ path, before = "", after }): Finding[] => {
    const checks = checkingLines(before);
    const hasMoved = checks.filter((line) => added.has(line)).length * 2 >= checks.length;
    const wentWithItsCode = deletedModules.has(moduleName(path)) && !wanted.has(moduleName(path));
    if (hasMoved || wentWithItsCode || isReadElsewhere(path, before, after)) return [];
    const what = after === undefined ? "the test file was deleted" : "the test file lost all its checks";
    return [{ path, kind: "removed", subject: "", what }];
  });
}

function namesATest(path: string): boolean {
  const words = wordsOf(fileName(path).replace(/\.\w+$/, ""));
  if (!(languageOf(path) || isCode(path)) || words.some((word) => supportName.test(word))) return false;
  return testFolder.test(path) || [words[0], words.at(-1)].some((word) => /^(?:tests?|spec)$/.test(word ?? ""));
}

function checkingLines(text = ""): string[] {
  return text
    .split("\n")
    .filter((line) => checking.test(line.slice(0, 500)))
    .map((line) => line.trim());
}

function isReadElsewhere(path: string, before: string, after: string | undefined): boolean {
  const suite = readSuite(path, before);
  return (
    suite !== undefined && (suite.tests.length > 0 || (after !== undefined && suite.support.assertions.length > 0))
  );
}
