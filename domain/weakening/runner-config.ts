import { type ChangedFile, type Finding, fileName, folderOf, grouped, matches, without } from "./change.ts";
import { easedThresholds, isNarrower, loosenings } from "./commands.ts";
import { eachAs, fewerTests, type Loosening, loosened } from "./loosening.ts";

interface RunnerConfig {
  readonly files: RegExp;
  /** The parts of the file that are about tests, if it holds other things too. */
  readonly parts?: RegExp;
  /** Finds the values of settings that leave tests out, as its last group. */
  readonly excludes?: RegExp;
  /** The same for settings that say which tests to run. */
  readonly selects?: RegExp;
  /** The same for settings that hold a command. */
  readonly commands?: RegExp;
  /** Settings that let a failure pass or a test go unrun, whatever else they say. */
  readonly lenient?: RegExp;
  /** Settings without which no test runs. */
  readonly needed?: RegExp;
}

/** A list in brackets, or else the rest of the line and the lines of a list under it. */
function setting(names: string): RegExp {
  const value = /(\[[^\]]{0,2000}|"[^"\n]*"|'[^'\n]*'|.*(?:\n[ \t]+(?![\w-]+ ?[:=] )[^\s}].*){0,50})/;
  return new RegExp(`(?<![\\w-])(?:${names})["']? ?(?:\\+?=|:|\\.append\\(|\\.extend\\() ?${value.source}`, "g");
}

const javaScript = {
  excludes: setting("testPathIgnorePatterns|modulePathIgnorePatterns|testIgnore|exclude|ignore|grepInvert"),
  selects: setting("testMatch|testRegex|roots|include|spec|spec_files|testDir"),
  lenient:
    /\b(?:passWithNoTests|dangerouslyIgnoreUnhandledErrors|dry-?[rR]un)["']?: ?true|\b(?:testNamePattern|f?grep)["']?:/g,
};

const configs: readonly RunnerConfig[] = [
  {
    files:
      /^(?:(?:jest|vitest|playwright|ava|karma)\.(?:[\w-]+\.)?conf(?:ig)?\.\w+|\.mocharc(?:\.\w+)?|jasmine\.json)$/,
    ...javaScript,
  },
  { files: /^vite\.config\.\w+$/, parts: /\btest: ?\{[\s\S]*/g, ...javaScript },
  {
    files: /^package\.json$/,
    parts: /"(?:jest|mocha|ava|c8|nyc)": ?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,999}\}){0,999}\}){0,4000}/g,
    ...javaScript,
  },
  {
    files: /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc)$/,
    parts: /^\[(?:tool[.:])?(?:pytest|coverage|report|testenv\]).*(?:\n(?!\[).*)*/gm,
    excludes: setting("norecursedirs"),
    selects: setting("testpaths|python_files|python_functions|python_classes"),
    commands: setting("addopts|commands"),
  },
  {
    files: /^conftest\.py$/,
    excludes: setting("collect_ignore|collect_ignore_glob"),
    lenient:
      /\bdef pytest_(?:ignore_collect|pyfunc_call)\b|\badd_marker\([^\n]{0,40}(?:skip|xfail)|\bitems(?:\[:\] ?=|\.(?:remove|clear|pop)\()|\.(?:exitstatus|outcome) ?=(?!=)|\bforce_result\(|\b(?:os\._exit|sys\.exit)\(0\)|allow_module_level|\bpytest\.(?:skip|xfail)\((?<=(?:autouse ?= ?True|def pytest_runtest_)[\s\S]{0,300})/g,
  },
  {
    files: /^(?:(?:jest|vitest|test)[.-]setup|setup(?:Tests|-tests)?)\.[cm]?[jt]s$/,
    lenient:
      /\bprocess\.(?:exit\(0\)|exitCode ?= ?0)|\bglobal(?:This)?\.(?:expect|it|test) ?=(?= ?(?:\(|function|\w+\.skip))/g,
  },
  { files: /^\.npmrc$/, lenient: /^script-shell ?=.*\b(?:true|echo)\b/gm },
  {
    files: /_test\.go$/,
    lenient: /^func TestMain\((?![\s\S]{0,2000}(?:\bm\.Run\(|\(m[,)]))|\bm\.Run\(\)\s+os\.Exit\(0\)/gm,
  },
  {
    files: /^Cargo\.toml$/,
    parts: /^\[(?!\[(?:bench|example)).*(?:\n(?!\[).*)*/gm,
    lenient: /^(?:autotests|test|doctest|harness) ?= ?false|^default-members\b/gm,
  },
  { files: /^config\.toml$/, lenient: /^runner ?= ?"(?:\/bin\/)?(?:true|echo)"/gm },
  { files: /^nextest\.toml$/, lenient: /^default-filter\b/gm },
  {
    files: /^(?:pom\.xml|maven\.config)$/,
    parts:
      /<artifactId>maven-(?:surefire|failsafe)-plugin[\s\S]*?(?:<\/plugin>|$)|<(?:skipTests|maven\.test\.[\w.]+|testFailureIgnore|minimum)>[^<]*|-D\S+/g,
    excludes: /<(?:exclude|excludedGroups)>([^<]*)/g,
    selects: /<(?:include|test)>([^<]*)/g,
    lenient:
      /(?:<|-D)(?:skip|skipTests|skipExec|maven\.test\.skip|maven\.test\.failure\.ignore|testFailureIgnore)(?:[>=]true|$)/gm,
  },
  {
    files: /^build\.gradle(?:\.kts)?$/,
    excludes: /\b(?:excludeTestsMatching|excludeTags|exclude(?=[ (]+["'][^"'\n]{0,200}(?:Test|Spec)))[ (]+(.*)/g,
    selects: /\bincludeTestsMatching[ (]+(.*)/g,
    needed: /\buseJUnitPlatform\b/g,
    lenient:
      /\bignoreFailures ?=? ?true|\b[tT]est\b[^{}]{0,20}[{.][^{}]{0,200}?\b(?:enabled ?= ?false|onlyIf ?\{ ?false)/g,
  },
  {
    files: /^(?:\.rspec|Rakefile|\.simplecov|(?:spec|test|rails)_helper\.rb)$/,
    excludes:
      /(?:--exclude-pattern|--tag(?= ~)|\bexclude_pattern ?=|\bfilter_run_excluding|\.exclude(?=\(.{0,80}_(?:test|spec)))(.*)/g,
    selects: /(?:--pattern|\.pattern ?=|\.test_files ?=(?: FileList)?)(.*)/g,
    needed: /\b(?:TestTask|RakeTask|autorun)\b/g,
    lenient: /--dry-run|--example\b|\bdry_run ?= ?true|failure[-_]exit[-_]code[ =]{1,3}0|\bfail_on_error ?= ?false/g,
  },
];

/** What no project means to test, and what tools leave out anyway. */
const harmless =
  /node_modules|^\W*(?:<rootDir>\W*)?(?:dist|build|lib|out|coverage|vendor|venv|git|tox|docs?|tmp)\W*$|fixtures|helpers?\b|\.d\.ts|[dD]efault/;

function configOf(path: string): RunnerConfig | undefined {
  return configs.find(({ files }) => files.test(fileName(path)));
}

export function isRunnerConfig(path: string): boolean {
  return configOf(path) !== undefined;
}

/** The files of one folder that hold the same settings are read as one, since a setting may move between them. */
export function loosenedConfigs(files: readonly ChangedFile[]): Finding[] {
  const placeOf = ({ path }: ChangedFile): string => `${folderOf(path)}\n${configOf(path)?.selects ?? path}`;
  return [...grouped(files, placeOf).values()].flatMap((group) => {
    const kept = group.filter(({ after }) => after !== undefined);
    const [first] = kept;
    const config = first && configOf(first.path);
    if (!config) return [];
    const waysOf = (some: readonly ChangedFile[]): Loosening[] =>
      configLoosenings(config, settingsText(some, "before"), settingsText(some, "after"));
    const keyOf = ({ change, detail }: Loosening): string => `${change} ${detail}`;
    const sources = new Map(kept.flatMap((file) => waysOf([file]).map((way) => [keyOf(way), file.path])));
    // What a deleted file did may now be done in a form that is not read here, but a number can still be compared.
    const ways = waysOf(group).filter((way) => sources.has(keyOf(way)) || way.change === "eased threshold");
    return ways.map((way) => {
      const path = sources.get(keyOf(way)) ?? first.path;
      return loosened(path, fileName(path), "the runner's configuration", way);
    });
  });
}

function settingsText(files: readonly ChangedFile[], side: "before" | "after"): string {
  const texts = files.flatMap((file) => {
    const live = (file[side] ?? "").replace(/^[ \t]*(?:#|\/\/).*/gm, "");
    const parts = configOf(file.path)?.parts;
    return parts ? matches(parts, live) : live;
  });
  return texts.join("\n");
}

function settings(pattern: RegExp | undefined, text: string): string[] {
  return pattern ? [...withoutCoverageLists(text).matchAll(pattern)].map((match) => match.at(-1) ?? "") : [];
}

function values(pattern: RegExp | undefined, text: string): string[] {
  const words = settings(pattern, text).flatMap((value) => matches(/(?:\{[^{}\s]{0,80}\}|[^\s"',[\]()])+/g, value));
  return words.filter((word) => /\w/.test(word));
}

/** Pytest's options and tox's commands, as the script that they amount to. */
function scriptOf(commands: RegExp | undefined, text: string): string {
  const lines = settings(commands, text).map((value) => value.replace(/[\s"',[]+/g, " ").trim());
  return [
    `pytest ${lines.filter((line) => /^-\S/.test(line)).join(" ")}`,
    ...lines.filter((line) => !/^-\S/.test(line)),
  ].join("\n");
}

function configLoosenings(config: RunnerConfig, before: string, after: string): Loosening[] {
  const { excludes, selects, commands, lenient, needed } = config;
  const switched = lenient ? without(matches(lenient, after), matches(lenient, before)) : [];
  const missing = needed && after.search(needed) < 0 ? matches(needed, before) : [];
  const excluded = without(values(excludes, after), values(excludes, before)).filter((value) => !harmless.test(value));
  return [
    ...eachAs("gained setting", switched),
    ...eachAs("lost setting", missing),
    ...eachAs("left out", excluded),
    ...(isNarrower(values(selects, before), values(selects, after)) ? [fewerTests] : []),
    ...loosenings(scriptOf(commands, before), scriptOf(commands, after)),
    // Only the files that can leave tests out also hold coverage thresholds.
    ...(excludes ? easedThresholds(before, after) : []),
  ];
}

/** The files that coverage leaves out are not tests that the runner leaves out. */
function withoutCoverageLists(text: string): string {
  return text.replace(/\b(?:coverage|c8|nyc|optimizeDeps)"?: ?\{(?:[^{}]|\{[^{}]{0,999}\}){0,2000}/g, "");
}
