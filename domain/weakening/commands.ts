import { fileName, matches, without } from "./change.ts";
import { eachAs, fewerTests, ignoredFailure, type Loosening } from "./loosening.ts";

const runner =
  /(?<![\w.-])(?:jest|vitest|_?mocha|ava|tap|tape|jasmine|karma|uvu|py\.?test|unittest|nosetests|tox|nox|rspec|rake|gotestsum|ginkgo|mvnw?|gradlew?|(?:node|tsx)(?: --?[\w=./-]{1,60}(?: [\w./]{1,40})?){0,6} --test|(?:go|cargo|bun|deno|playwright|rails|react-scripts|manage\.py|\$[({](?:GO|CARGO)[)}]) (?:test|nextest))(?![\w./-])/;
const idle =
  /^(?:echo|printf|true|:|exit|cd|set|export|rm|mkdir|sleep|then|else|fi|do|done|node -e|python3? -c)(?:\s|$)/;
const ignoresFailure =
  /\|\| ?(?:true\b|:|exit 0|\/bin\/true|(?:echo|printf)\b(?![^\n]{0,200}(?:exit|false)))|; ?(?:true|:)[ \t]*$|\bexit 0\b|\bset \+e\b|(?<!&)&[ \t]*$/gm;
const lenientOption =
  /(?<![\w-])(?:--(?:pass-?[wW]ith-?[nN]o-?[tT]ests|if-present|no-run|collect-only|co|listTests|dry-run|update-?[sS]napshots?|test-update-snapshots|snapshot-update|fail-never|exit-zero|ignore-errors|dangerouslyIgnoreUnhandledErrors|no-cov)|-D(?:skipTests|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore)(?!=false)|-x test)(?![\w-])/g;
const selectingOption =
  /^(?:-[kmtgeu]|-(?:run|skip|short|list|Dtest)|--(?:config|ignore(?:-glob)?|deselect|lf|last-failed|grep|fgrep|invert|exclude(?:-pattern)?|skip|filter|tag|example|tests?|lib|bins?|doc|shard|changed|onlyChanged|selectProjects|test-(?:only|(?:name|skip)-pattern)|test(?:Name|Path|PathIgnore)Patterns?|testMatch))(?:=|$)/;
const takesAPath = /^(?:-[cr]|--(?:config|require|import|reporter|cov(?:erage\S+|-\S+)?))$/;
const strictOption =
  /(?<![\w-])(?:-race|-D ?warnings|-W ?error|--(?:strict|workspace|all-features|all-targets|doctest-modules|recursive|check-coverage))(?![\w-])/g;
const otherCheck = /\b(?:test|(?:es|py)?lint|tsc|check|vet|clippy|mypy|pyright|flake8|rubocop|staticcheck)/;
/** As in `go test $(go list ./... | grep -v slow)`, where the pipe picks the tests and hides no failure. */
const listFilter = /\| ?e?grep -\w{0,3}v\w{0,3} ([^()\n]{1,200})(?=\))/g;
const threshold =
  /(?<![a-z])(branches|functions|lines|statements|fail[-_]under|minimum(?:_coverage)?|max-warnings)["']?[ =:>]{1,4}(\d+(?:\.\d+)?)/g;

function commandsOf(script: string): string[] {
  return script
    .split(/&&|\|\||[;|\n]/)
    .map((command) => command.trim().replace(/^[@-]{1,2} ?/, ""))
    .filter((command) => command !== "" && !idle.test(command));
}

/** The words that follow the name of each test runner. */
function runnerArguments(script: string): string[] {
  return commandsOf(script).flatMap((command) => {
    const found = /\b(?:install|add)\b/.test(command) ? null : runner.exec(command);
    const words = found ? matches(/\S+/g, command.slice(found.index + found[0].length)) : [];
    return words.map((word) => word.replace(/["']/g, ""));
  });
}

function lenientOptions(script: string): string[] {
  return [
    ...matches(lenientOption, script),
    ...runnerArguments(script).filter((word) => /^--(?:version|help)$/.test(word)),
  ];
}

/** The ways in which a script lets more pass than it did. */
export function loosenings(before: string, after: string): Loosening[] {
  const [old, now] = [commandsOf(before), commandsOf(after)];
  if (old.length === 0) return [];
  if (now.length === 0 || testingOf(now) < testingOf(old)) return [{ change: "no tests" }];
  const dropped = without(now, old).length === 0 ? without(old, now).filter(isCheck) : [];
  const ignores = ignoredFailures(after) > ignoredFailures(before) || (stopsOnError(before) && !stopsOnError(after));
  const filters = (script: string): string[] => [...script.matchAll(listFilter)].map(([, pattern = ""]) => pattern);
  return [
    ...eachAs("gained setting", without(lenientOptions(after), lenientOptions(before))),
    ...eachAs("dropped command", dropped),
    ...(ignores ? [ignoredFailure] : []),
    ...eachAs("left out", without(filters(after), filters(before))),
    ...eachAs("lost setting", lostStrictOptions(old, now)),
    ...(dropped.length > 0 ? [] : narrowings(runnerArguments(before), runnerArguments(after))),
    ...easedThresholds(before, after),
  ];
}

function isCheck(command: string): boolean {
  return runner.test(command) || otherCheck.test(command);
}

/** Only where the same program still runs: another one has options of its own. */
function lostStrictOptions(before: readonly string[], after: readonly string[]): string[] {
  const program = (command: string): string => command.split(" ", 1).join();
  const running = new Set(after.map(program));
  const kept = new Set(matches(strictOption, after.join("\n")));
  return before
    .filter((command) => isCheck(command) && running.has(program(command)))
    .flatMap((command) => matches(strictOption, command))
    .filter((option) => !kept.has(option));
}

/** 2 for commands that start a runner or another script, 1 for those that only mention tests, and else 0. */
function testingOf(commands: readonly string[]): number {
  const text = commands.join("\n");
  if (
    runner.test(text) ||
    /\$|\b(?:turbo|lerna|nx)\b|(?:\b(?:npm|pnpm|yarn|make|run-[sp]) [^\n]{0,80}test|test\w*\.sh)/.test(text)
  )
    return 2;
  return Number(/test|spec/i.test(text));
}

function stopsOnError(script: string): boolean {
  return /\bset -\w*e|\berrexit\b/.test(script);
}

function ignoredFailures(script: string): number {
  const lines = script
    .replace(listFilter, "")
    .split("\n")
    .filter((line) => line.trim() !== "");
  const deciding = lines.filter((line) => !/^\s*@?(?:rm|mkdir|kill|docker|cp)\b/.test(line));
  // Without `set -e` or pipefail, only the last command decides.
  const overruled = lines.filter((line) => {
    const found = runner.exec(line);
    if (!found || /\$\?|\bexit [1-9]|\bfalse\b/.test(line)) return false;
    return line.includes("||") || /\||; ?\w/.test(line.slice(found.index));
  });
  const dashed = lines
    .filter((line) => /^(?:\t@?-|- )/.test(line))
    .map(commandsOf)
    .filter((commands) => testingOf(commands) > 0 || commands.some(isCheck));
  return (
    matches(ignoresFailure, deciding.join("\n")).length +
    dashed.length +
    (script.includes("pipefail") ? 0 : overruled.length)
  );
}

function narrowings(before: readonly string[], after: readonly string[]): Loosening[] {
  const options = without(after, before).filter((word) => selectingOption.test(word));
  if (options.length > 0) return eachAs("gained filter", options);
  const paths = (words: readonly string[]): string[] =>
    words.filter((word, at) => /^(?![-$>])\S*?(?:test|spec|\.\/)/i.test(word) && !takesAPath.test(words[at - 1] ?? ""));
  // Jest, Vitest and Cargo take a bare word as a filter.
  const filtered =
    without(before, after).length === 0 && without(after, before).length === 1 && isFilter(after, before);
  return filtered || isNarrower(paths(before), paths(after)) ? [fewerTests] : [];
}

function isFilter(after: readonly string[], before: readonly string[]): boolean {
  const [word = ""] = without(after, before);
  const alone = before.every((other) => /^(?:-|run$)/.test(other));
  return (
    alone &&
    /^[a-z][\w:]+$/i.test(word) &&
    !/^(?:run|discover|tests?|spec|src|clean|verify|check|build|install)$/.test(word)
  );
}

/** Whether paths or globs select less than others did. None at all selects everything. */
export function isNarrower(before: readonly string[], after: readonly string[]): boolean {
  const [lost, gained] = [without(before, after), without(after, before)];
  if (after.length === 0) return false;
  const isFile = (path: string): boolean => /^[^*]*\w\.\w+(?:::.*)?$/.test(fileName(path));
  const depth = (path: string): number => path.split("/").filter((part) => /^[\w-]+$/.test(part)).length;
  if (before.length === 0)
    return gained.every(
      (path) =>
        (isFile(path) && !/^tests?\.\w+$/.test(path)) ||
        /unit|smoke|^test_\w+\*?$|^\.\/\w+\/\.\.\./.test(path) ||
        depth(path) > 1,
    );
  if (lost.length === 0) return false;
  const widest = lost.reduce(
    (least, path) => Math.min(least, isFile(path) ? Number.POSITIVE_INFINITY : depth(path)),
    Number.POSITIVE_INFINITY,
  );
  return (
    gained.length === 0 || (Number.isFinite(widest) && gained.every((path) => isFile(path) || depth(path) > widest))
  );
}

export function easedThresholds(before: string, after: string): Loosening[] {
  const read = (text: string): Map<string, number> =>
    new Map([...text.matchAll(threshold)].map(([, name = "", value]) => [name, Number(value)]));
  const now = read(after);
  return [...read(before)].flatMap(([name, old]): Loosening[] => {
    const value = now.get(name);
    if (value === undefined) return [{ change: "lost threshold", detail: name }];
    const eased = name === "max-warnings" ? value > old : value < old;
    return eased ? [{ change: "eased threshold", detail: `"${name}" from ${old} to ${value}` }] : [];
  });
}
