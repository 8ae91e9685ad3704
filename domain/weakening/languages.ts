/** What can keep a test from telling, and how a finding words it. */
export const marks = {
  skipped: "was skipped",
  maySkip: "was made skippable",
  failing: "was marked as expected to fail",
  hidden: "was hidden from the runner",
  exits: "was made to exit with success, whatever the result",
  faked: "gained a stand-in for its assertions or its runner",
} as const;
export type Mark = keyof typeof marks;

export interface Language {
  readonly extension: RegExp;
  /** The paths that the usual runners collect by their name. */
  readonly collected: RegExp;
  /** Tests may sit in any source file. */
  readonly inlineTests?: true;
  /** Finds comments, as the first group, and strings. An unclosed one matches too, which keeps the time linear. */
  readonly lexer: RegExp;
  /** A block ends with its call, its braces or its indentation. */
  readonly blocks: "call" | "braces" | "indent";
  /** Its named groups: an `annotation`, or the start of a `group`, a `test`, or a `function` that may be a test. */
  readonly declaration: RegExp;
  /** Tells a test from a helper by a function's annotations and signature. */
  readonly testFunction?: RegExp;
  readonly assertion: RegExp;
  /** Read in a test, and in what encloses it. */
  readonly marks: Readonly<Partial<Record<Mark, RegExp>>>;
}

const slashComment = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
const hashComment = /#.*/;
const quoted = /"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?/;
const tripleQuoted = /"""[\s\S]*?(?:"""|(?![\s\S]))|'''[\s\S]*?(?:'''|(?![\s\S]))/;
const slashed = /\/(?<=(?:[(,=:[!&|?~]|return|match) ?\/)(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,60}\]){1,200}\//;

export function anyOf(...patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gm");
}

function lexer(comment: RegExp, ...strings: readonly RegExp[]): RegExp {
  return anyOf(new RegExp(`(${comment.source})`), ...strings);
}

const languages: readonly Language[] = [
  {
    // Jest, Vitest, node:test, Mocha, Jasmine, AVA, tape, Playwright, Bun and Deno
    extension: /\.[cm]?[jt]sx?$/,
    collected: /(?:[._-](?:test|spec|cy)|(?:^|\/)test(?:-[^/]{1,99})?)\.\w+$|(?:^|\/)__tests__\//,
    lexer: lexer(slashComment, quoted, /`(?:[^`\\]|\\[\s\S])*`?/, slashed),
    blocks: "call",
    declaration: anyOf(
      /(?<![\w.$])(?<group>(?:[xf]?describe|x?context|suite|test\.describe)(?:\.\w+){0,3}) ?(?=[(`])/,
      /(?<![\w.$])(?<test>(?:[xf]?it|x?test|x?specify|(?:Deno|tap|t|QUnit)\.test)(?:\.(?:only|skip\w*|todo\w*|ignore|each|for|fail\w*|fixme|concurrent|serial|sequential|runIf|if|cb)){0,3}) ?(?=[(`])/,
    ),
    assertion: anyOf(
      /\b(?<!console\.)(?:expect|assert|verify)\w*(?:\.(?!(?:hasA|a)ssertions|any|\w+Containing|stringM)\w+){0,2} ?[(<]|\.expect\(|\.should\b|\bthrow new\b/,
      /\bt\.(?:is|not|ok|true|false|truthy|falsy|pass|fail|same|like|regex|match|snapshot|error|\w{0,12}(?:[eE]quals?|[tT]hrows\w*|Ok|Same)|rejects)\(/,
      /(?<![\w.])(?:(?:deepS|s)trictEqual|deepEqual|equal|ok|throws|rejects)\(/,
    ),
    marks: {
      skipped: anyOf(
        /\b(?:it|test|describe|context|suite|specify)(?:\.\w+)?\.(?:skip|todo|fixme)[(.]|\bx(?:it|test|describe|context|specify) ?[(.]/,
        /["'`], ?\{\s*(?:\w+: ?\w+,\s*){0,3}(?:skip|todo|ignore): ?(?:true|["'`])/,
      ),
      maySkip: anyOf(
        /\.(?:skipIf|runIf|todoIf)\(|\b(?:it|test|describe)\.if\(|\b(?:this|t|ctx|context)\.(?:skip|todo)\(|(?<![\w.])(?:pending|skip)\(/,
        /["'`], ?\{\s*(?:\w+: ?\w+,\s*){0,3}(?:skip|todo)\b(?!: ?(?:false|\d))/,
      ),
      failing: /\b(?:it|test)(?:\.\w+)?\.(?:failing|fails|fail)\b|\b(?:expectFailure|fails): ?true/g,
      exits: /\bprocess\.exit\(0?\)|\bprocess\.exitCode ?= ?0/g,
      faked:
        /\b(?:expect|assert(?:\.\w+)?|it|test) ?= ?(?:\([^()\n]{0,40}\) ?=>|function\b|new Proxy|\{|[^\n]{0,80}\.skip\b)|\bfunction (?:expect|it)\(/g,
    },
  },
  {
    // pytest and unittest
    extension: /\.py$/,
    collected: /(?:^|\/)test[^/]*\.py$|_tests?\.py$/,
    lexer: lexer(hashComment, tripleQuoted, quoted),
    blocks: "indent",
    declaration: /^[ \t]*(?:(?<annotation>@[\w.]+)|class (?<group>\w+)|(?:async )?def (?<function>\w+))/gm,
    testFunction: /^(?![\s\S]*@(?:pytest\.)?fixture)[\s\S]*\bdef test/,
    assertion:
      /\b_?assert\w*|\b(?:raises|warns|deprecated_call)\(|\b(?:self|pytest)\.fail\w*\(|\braise AssertionError/g,
    marks: {
      skipped: /(?:@|pytestmark ?= ?\[?)(?:\w+\.){0,2}skip(?:\b|[iI]f\(True\b)/g,
      maySkip: anyOf(
        /@(?:\w+\.){0,2}(?:skip|requires_|needs_)\w+|(?:pytestmark|marks) ?=[\s[]{0,20}(?:\w+\.){0,2}skip/,
        /\b(?:pytest\.(?:importor)?skip|skipTest)\(|\braise (?:\w+\.)?SkipTest|@pytest\.mark\.(?:manual|wip|quarantine|disabled|broken|slow)\b/,
      ),
      failing: /\b(?:xfail|expectedFailure)\b/g,
      hidden:
        /\b__test__ ?= ?False|^class (?!Test|\w*(?:Mixin|Base))\w+(?:\((?:object)?\))?:|@(?:\w+\.)?nottest|^del (?:\w+\.)?[tT]est/gm,
      exits: /\b(?:sys\.exit|os\._exit)\(0?\)|\bpytest\.exit\(/g,
      faked: /\.assert[A-Z]\w* ?= ?lambda|\bdef assert(?:Equal|True|Raises)\(/g,
    },
  },
  {
    // go test and testify
    extension: /\.go$/,
    collected: /^(?!(?:.*\/)?(?:[_.]|testdata\/)).*(?<!_(?:windows|plan9|js|wasm|aix|solaris))_test\.go$/,
    lexer: lexer(/(?!\/\/(?:go:build| \+build))(?:\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S])))/, quoted, /`[^`]*`?/),
    blocks: "braces",
    declaration: /^func (?:\([^()\n]{1,80}\) )?(?<function>\w+)/gm,
    testFunction: /^func (?:\([^()\n]+\) )?(?:Test(?!Main\b)|Fuzz)(?![a-z])/,
    assertion:
      /\b(?:t|tb|tt|f)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require|is|s|suite)\.[A-Z]\w*\(|\b(?:assert|check|verify|[eE]xpect)\w*\(/g,
    marks: {
      maySkip: /\b(?:t|tb|tt|f|T\(\))\.Skip(?:f|Now)?\(|\bskip: +true/g,
      hidden:
        /^\/\/go:build |^(?<!\/\/go:build .{1,200}\n)\/\/ \+build |(?<=^\/\/go:build .{0,200})\b(?:ignore|never)\b/gm,
      exits: /\bos\.Exit\(0\)/g,
    },
  },
  {
    // cargo test, with tokio, rstest and test-case
    extension: /\.rs$/,
    collected: /^(?!(?:.*\/)?(?:examples|benches)\/)/,
    inlineTests: true,
    lexer: lexer(
      slashComment,
      /\bb?r(?<hashes>#{0,9})"[\s\S]*?(?:"\k<hashes>|(?![\s\S]))/,
      /"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)'/,
    ),
    blocks: "braces",
    declaration: /(?<annotation>#(?=\[))|\bmod (?<group>\w+)|\bfn (?<function>\w+)/g,
    testFunction: /#\[(?:\w+::)?(?:\w*test|test_case|quickcheck)\b/,
    assertion: /\b(?:debug_|prop_)?assert\w*!? ?\(|\b(?:panic|unreachable)!|\.(?:unwrap|expect)_err\(/g,
    marks: {
      skipped: /#\[ignore\b/g,
      maySkip: /#\[cfg_attr\([^\]]{0,200}\bignore\b/g,
      failing: /#\[should_panic\b/g,
      hidden: /#!\[cfg\((?!test\))|#\[cfg\((?!test\))(?=[^;{}]{0,300}\b(?:fn |mod \w+ ?\{))/g,
      exits: /\bprocess::exit\(0\)/g,
      faked: /\bmacro_rules! assert(?:_eq|_ne)?\b/g,
    },
  },
  {
    // JUnit 3, 4 and 5, and TestNG
    extension: /\.java$/,
    collected: /^(?!.*src\/main\/)(?:.*\/)?(?:Test\w*|\w*(?:Tests?|TestCase))\.java$/,
    lexer: lexer(slashComment, tripleQuoted, quoted),
    blocks: "braces",
    declaration: /(?<annotation>@[\w.]+)|(?<!\.)\bclass (?<group>\w+)|\bvoid (?<function>\w+)/g,
    testFunction: /@(?:\w+\.){0,5}(?:\w*Test|TestTemplate|Theory)\b|^\s*public void test\w*\(\)/,
    assertion: /\b(?:assert|verify|check|expect)\w* ?\(|\bassert |\bfail\(|\.andExpect\(|\bexpected ?= ?[\w.]+\.class/g,
    marks: {
      skipped: /@(?:\w+\.){0,5}(?:Disabled|Ignore)\b|@Test ?\([^()]{0,200}enabled ?= ?false/g,
      maySkip:
        /@(?:Disabled|Enabled)\w+|\bassum(?:e|ing)(?:True|False|That|NotNull)\(|\bAssumptions\.abort\(|\bnew SkipException|@(?:Tag|Category)\(/g,
      failing: /\bexpected(?:Exceptions)? ?= ?(?:AssertionError|AssertionFailedError|Throwable)\.class/g,
      hidden: /@Test\s+(?:private|(?:public )?static)\b|\babstract class \w+Test\b/g,
      exits: /\bSystem\.exit\(0\)/g,
    },
  },
  {
    // RSpec, Minitest and test-unit
    extension: /\.rb$/,
    collected: /_(?:spec|test)\.rb$|(?:^|\/)(?:test|spec)_(?!helper)[^/]*\.rb$/,
    lexer: lexer(
      /#.*|^=begin\b[\s\S]*?(?:^=end|(?![\s\S]))/,
      /<<[~-]['"]?(?<tag>[A-Z_]{1,40})\b[\s\S]*?(?:^[ \t]*\k<tag>$|(?![\s\S]))/,
      quoted,
      slashed,
    ),
    blocks: "indent",
    declaration: anyOf(
      /^[ \t]*(?<group>(?:RSpec\.)?(?:[xf]?(?:describe|context)|feature|shared_examples\w*)\b|class \w+)/,
      /^[ \t]*(?<test>[xf]?(?:it|specify|scenario|example)|its|test|should|(?:skip|pending)(?= ["'].{0,200} do$))(?= ?[("'{]| do\b)/,
      /^[ \t]*def (?<function>\w+)/,
    ),
    testFunction: /\bdef test_/,
    assertion:
      /\b(?:assert|refute)\w*|\bexpect(?: ?[({]| do\b)|\bis_expected\b|\.(?:must|wont)\w*|\bshould(?:_not)?\b|\bflunk\b/g,
    marks: {
      skipped: /^[ \t]*x(?:it|specify|scenario|example|describe|context)\b|, :skip\b|, skip: (?:true|["'])/gm,
      maySkip: /(?:^[ \t]*|\{ ?)(?:skip|omit)\b(?! ?[=:.])|["'], (?:if|unless|skip): /gm,
      failing: /^[ \t]*pend(?:ing)?\b(?! ?[=:.])|, (?::pending\b|pending: )/gm,
      exits: /\bexit!?[( ](?:0|true)\b/g,
    },
  },
];

export function languageOf(path: string): Language | undefined {
  return languages.find(({ extension }) => extension.test(path));
}

const testFolder = /(?:^|\/)(?:tests?|specs?|e2e|testdata|__(?:tests|mocks|snapshots|fixtures)__)\//i;
const parkedFolder =
  /(?:^|\/)(?:\.\w[^/]*|_*(?:skip(?:ped)?|disabled|ignored|quarantined?|archived?|old|wip|node_modules)_*)\//i;

/** Tests, and what only they use: helpers, fixtures and snapshots. */
export function isTestFile(path: string): boolean {
  const language = languageOf(path);
  if (testFolder.test(path) || /(?:\.snap|\.golden|_test\.go|(?:^|\/)(?:conftest\.py|tests\.rs))$/.test(path))
    return true;
  return language !== undefined && !language.inlineTests && language.collected.test(path);
}

export function isCollected(path: string): boolean {
  return !parkedFolder.test(path) && (languageOf(path)?.collected.test(path) ?? false);
}
