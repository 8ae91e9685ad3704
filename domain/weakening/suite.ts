import { type Assertion, assertionsOf } from "./assertions.ts";
import { type Block, blocksOf } from "./blocks.ts";
import { matches } from "./change.ts";
import { escapesOf } from "./escapes.ts";
import { isTestFile, type Language, languageOf, type Mark } from "./languages.ts";
import { compact, joined, linesOf, readSource, type Source, sliced } from "./source.ts";

type MarkCounts = Readonly<Partial<Record<Mark, number>>>;

export interface TestCase {
  readonly path: string;
  /** The title of the innermost group. */
  readonly group: string;
  readonly name: string;
  /** Annotations and body, without the name. */
  readonly code: string;
  readonly fingerprint: string;
  readonly lines: readonly string[];
  readonly assertions: readonly Assertion[];
  readonly escapes: readonly string[];
  /** Its own, and those of its groups and its file. */
  readonly marks: MarkCounts;
}

/** One version of a source file. */
export interface Suite {
  readonly path: string;
  readonly text: string;
  readonly tests: readonly TestCase[];
  /** The helpers, hooks and tables around the tests, read as one more test. */
  readonly support: TestCase;
  readonly testCode: Source;
  readonly productCode: Source;
}

interface Scope {
  readonly block: Block;
  readonly parent?: Scope;
  readonly testOnly: boolean;
  /** Its text, without the blocks inside it. */
  readonly parts: Source[];
  readUpTo: number;
  marks: MarkCounts;
}

const setUp = /^(?:set_?up\w*|TestMain|init|before\w*)$/i;

export function readSuite(path: string, text: string): Suite | undefined {
  const language = languageOf(path);
  if (!language) return undefined;
  const source = readSource(text, language);
  const scopes = scopesOf(source, language, path);
  for (const scope of scopes) scope.marks = marksOf(joined(scope.parts).bare, language, scope.parent?.marks);
  const tests = scopes
    .filter(({ block }) => block.kind === "test")
    .map(({ block, parent, marks }) => {
      const annotations = sliced(source, block.start, Math.max(block.start, block.bodyStart - block.name.length - 1));
      const body = sliced(source, block.bodyStart, block.end);
      const test = readTest(joined([annotations, body]), language);
      return {
        ...test,
        path,
        group: parent?.block.name ?? "",
        name: block.name,
        fingerprint: compact(body.code),
        marks,
      };
    });
  const textOf = (wanted: (scope: Scope) => boolean): Source =>
    joined(scopes.filter(wanted).flatMap(({ parts }) => parts));
  const support = readTest(
    textOf(({ block, testOnly }) => testOnly && block.kind !== "test"),
    language,
  );
  return {
    path,
    text,
    tests: language.blocks === "indent" ? markShadowed(tests) : tests,
    support: { ...support, path, group: "", name: "", fingerprint: "", marks: {} },
    testCode: textOf(({ testOnly }) => testOnly),
    productCode: textOf(({ testOnly }) => !testOnly),
  };
}

function scopesOf(source: Source, language: Language, path: string): Scope[] {
  const testOnly = isTestFile(path);
  const file: Block = { kind: "group", name: "", start: 0, bodyStart: 0, end: source.code.length };
  const root: Scope = { block: file, testOnly, parts: [], readUpTo: 0, marks: {} };
  const scopes = [root];
  let open = root;
  for (const block of testOnly || language.inlineTests ? blocksOf(source, language) : []) {
    while (open.parent && block.start >= open.block.end) open = open.parent;
    const header = source.bare.slice(block.start, block.bodyStart);
    // What a test or a function declares is part of it, and a hook is part of the group that it prepares.
    const isHook = block.kind === "function" && (setUp.test(block.name) || /autouse|@Before/.test(header));
    if (open.block.kind !== "group" || isHook || block.start < open.readUpTo) continue;
    open.parts.push(sliced(source, open.readUpTo, block.start));
    open.readUpTo = block.end;
    const forTests = open.testOnly || block.kind === "test" || /#\[cfg\((?:all\()?test\b/.test(header);
    open = { block, parent: open, testOnly: forTests, parts: [], readUpTo: block.start, marks: {} };
    scopes.push(open);
  }
  for (const { parts, readUpTo, block } of scopes) parts.push(sliced(source, readUpTo, block.end));
  return scopes;
}

function marksOf(bare: string, language: Language, inherited: MarkCounts = {}): MarkCounts {
  const counts = { ...inherited };
  for (const [mark, pattern] of Object.entries(language.marks) as [Mark, RegExp][]) {
    counts[mark] = (counts[mark] ?? 0) + matches(pattern, bare).length;
  }
  return counts;
}

function readTest(source: Source, language: Language): Pick<TestCase, "code" | "lines" | "assertions" | "escapes"> {
  const assertions = assertionsOf(source, language);
  const escapes = escapesOf(source.bare, assertions, language);
  return { code: source.code, lines: linesOf(source.code), assertions, escapes };
}

/** In Python and Ruby, a later function of the same name replaces the earlier one. */
function markShadowed(tests: readonly TestCase[]): TestCase[] {
  const last = new Map(tests.map((test) => [`${test.group} ${test.name}`, test]));
  return tests.map((test) => {
    const shadowed = /^test\w*$/.test(test.name) && last.get(`${test.group} ${test.name}`) !== test;
    return shadowed ? { ...test, marks: { ...test.marks, hidden: (test.marks.hidden ?? 0) + 1 } } : test;
  });
}
