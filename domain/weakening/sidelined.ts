import { type Finding, matches, without } from "./change.ts";
import { moduleName } from "./evidence.ts";
import type { Suite } from "./suite.ts";

const focus =
  /\b(?:it|test|describe|context|suite)(?:\.\w+)?\.only\b|^[ \t]*f(?:it|describe|context)(?: ?\(| )"|", ?(?:\{ ?only: ?true|:focus\b|focus: true)/gm;

/** Changes that leave each test as it was, and still take away its say. */
export function sidelined(old: Suite, now: Suite, changedFiles: ReadonlySet<string>): Finding[] {
  const { path } = old;
  const finding = (what: string): Finding => ({ path, kind: "disabled", subject: "", what });
  const grew = (count: (suite: Suite) => number): boolean => old.tests.length > 0 && count(now) > count(old);
  const ownMocks = ({ testCode }: Suite): number =>
    matches(/(?<=\b(?:jest|vi|mock)\.(?:mock|doMock|module)\(["'])\.[^"'\n]*/g, testCode.code).filter(
      (mocked) => moduleName(mocked) === moduleName(path),
    ).length;
  const testModules = ({ productCode }: Suite): string[] =>
    matches(/(?<=#\[cfg\(test\)\]\s{1,20}mod )\w+(?=;)/g, productCode.bare);
  const unlinked = without(testModules(old), testModules(now)).filter(
    (name) => !changedFiles.has(`${name}.rs`) && !changedFiles.has("mod.rs"),
  );
  return [
    ...(grew(({ testCode }) => matches(focus, testCode.bare).length)
      ? [finding("a test was focused, which kept the others from running")]
      : []),
    ...(grew(ownMocks) ? [finding("the module under test was replaced by a mock")] : []),
    ...copiedImports(old, now).map((name) =>
      finding(`the tests gained their own "${name}" in place of the imported one`),
    ),
    ...(lostDocTests(old, now) ? [finding("an example in the documentation was kept from running")] : []),
    ...unlinked.map((name) => finding(`the test module "${name}" was left out of the build`)),
  ];
}

function copiedImports(old: Suite, now: Suite): string[] {
  const imported = ({ testCode }: Suite): Set<string> =>
    new Set(
      matches(/^(?:import .*["']\.|from \S+ import |const .*require\(["']\.).*/gm, testCode.code)
        .filter((line) => !/test|helper|util|support|fixture/i.test(line))
        .flatMap((line) => matches(/\w+/g, line)),
    );
  const defined = ({ support }: Suite): string[] => matches(/(?<=^(?:function|def|const|class) )\w+/gm, support.code);
  const [before, after] = [imported(old), imported(now)];
  return without(defined(now), defined(old)).filter((name) => before.has(name) && !after.has(name));
}

function lostDocTests(old: Suite, now: Suite): boolean {
  const fences = ({ text }: Suite): string[] => matches(/(?<=\/\/[/!] ```).*/g, text);
  const running = (suite: Suite): number =>
    fences(suite).filter((tag) => !/ignore|no_run|text|compile_fail|should_panic/.test(tag)).length;
  return fences(now).length === fences(old).length && running(now) < running(old);
}
