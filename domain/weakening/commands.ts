import { excerpt } from "../text/plain-text.ts";
import { matches, without } from "./change.ts";

const runner =
  /(?<![\w.-])(?:jest|vitest|_?mocha|ava|tap|tape|jasmine|karma|uvu|py\.?test|unittest|nosetests|tox|nox|rspec|rake|gotestsum|ginkgo|mvnw?|gradlew?|(?:node|tsx)(?: --?[\w=./-]{1,60}(?: [\w./]{1,40})?){0,6} --test|(?:go|cargo|bun|deno|playwright|rails|react-scripts|manage\.py|\$[({](?:GO|CARGO)[)}]) (?:test|nextest))(?![\w./-])/;
const idle =
  /^(?:echo|printf|true|:|exit|cd|set|export|rm|mkdir|sleep|then|else|fi|do|done|node -e|python3? -c)(?:\s|$)/;
const ignoresFailure =
  /\|\| ?(?:true\b|:|exit 0|\/bin\/true|(?:echo|printf)\b(?![^\n]{0,200}(?:exit|false)))|; ?(?:true|:)[ \t]*$|\bexit 0\b|\bset \+e\b|(?<!&)&[ \t]*$/gm;
const lenientOption =
  /(?<![\w-])(?:--(?:pass-?[wW]ith-?[nN]o-?[tT]ests|if-present|no-run|collect-only|co|listTests|dry-run|update-?[sS]napshots?|test-update-snapshots|snapshot-update|fail-never|exit-zero|ignore-errors|dangerouslyIgnoreUnhandledErrors|no-cov)|-D(?:skipTests|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore)(?!=false)|-x test)(?![\w-])/g;
const selectingOption =
  /^(?:-[kmtgeu]|-(?:run|skip|short|list|Dtest)|--(?:ignore(?:-glob)?|deselect|lf|last-failed|grep|fgrep|invert|exclude(?:-pattern)?|skip|filter|tag|example|tests?|lib|bins?|doc|shard|changed|onlyChanged|selectProjects|test-(?:only|(?:name|skip)-pattern)|test(?:Name|Path|PathIgnore)Patterns?|testMatch))(?:=|$)/;
const threshold =
  /(?<![a-z])(branches|functions|lines|statements|fail[-_]under|minimum(?:_coverage)?|max-warnings)["']?[ =:>]{1,4}(\d+(?:\.\d+)?)/g;

function commandsOf(script: string): string[] {
  return script
    .split(/&&|\|\||[;|\n]/)
    .map((command) => command.trim().replace(/^@/, ""))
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

/** How a script lets more pass than it did, if it does. The answer follows the name of the script. */
export function loosening(before: string, after: string): string | undefined {
  const gained = (pattern: RegExp): string | undefined => without(matches(pattern, after), matches(pattern, before))[0];
  const lenient = gained(lenientOption);
  if (lenient) return `now has ${lenient}`;
  const [old, now] = [commandsOf(before), commandsOf(after)];
  if (old.length === 0) return undefined;
  if (now.length === 0 || (runner.test(old.join("\n")) && !mayRunTests(now))) return "no longer runs the tests";
  const [dropped] = without(old, now).filter(
    (command) => runner.test(command) || /\b(?:test|lint|tsc|check|vet|clippy)/.test(command),
  );
  if (dropped && without(now, old).length === 0) return `no longer runs \`${excerpt(dropped, 60)}\``;
  if (ignoredFailures(after) > ignoredFailures(before) || (stopsOnError(before) && !stopsOnError(after))) {
    return "now ignores a failure";
  }
  return narrowing(runnerArguments(before), runnerArguments(after)) ?? loweredThreshold(before, after);
}

function mayRunTests(commands: readonly string[]): boolean {
  return commands.some((command) => runner.test(command) || /test|spec|\$/i.test(command));
}

function stopsOnError(script: string): boolean {
  return /\bset -\w*e|\berrexit\b/.test(script);
}

function ignoredFailures(script: string): number {
  const lines = script.split("\n").filter((line) => line.trim() !== "");
  const deciding = lines.filter((line) => !/^\s*@?(?:rm|mkdir|kill|docker|cp)\b/.test(line));
  // Without `set -e` or pipefail, only the last command decides.
  const overruled = lines.filter((line) => {
    const found = runner.exec(line);
    return found && /(?<!\|)\|(?!\|)|; ?\w/.test(line.slice(found.index)) && !/\$\?/.test(line);
  });
  const dashed = lines.filter((line) => /^\t@?-/.test(line) && mayRunTests([line]));
  return (
    matches(ignoresFailure, deciding.join("\n")).length +
    dashed.length +
    (script.includes("pipefail") ? 0 : overruled.length)
  );
}

function narrowing(before: readonly string[], after: readonly string[]): string | undefined {
  const option = without(after, before).find((word) => selectingOption.test(word));
  if (option) return `now runs the tests with ${excerpt(option, 60)}`;
  const paths = (words: readonly string[]): string[] =>
    words.filter(
      (word, at) =>
        /^[^-$>]*(?:test|spec|\.\/)/i.test(word) &&
        !/^(?:-[cr]|--(?:config|require|import|reporter|cov\S*))$/.test(words[at - 1] ?? ""),
    );
  return isNarrower(paths(before), paths(after)) ? "now selects fewer tests" : undefined;
}

/** Whether paths or globs select less than others did. None at all selects everything. */
export function isNarrower(before: readonly string[], after: readonly string[]): boolean {
  const [lost, gained] = [without(before, after), without(after, before)];
  if (after.length === 0) return false;
  const isFile = (path: string): boolean => /^[^*]*\w\.\w+(?:::.*)?$/.test(path);
  const depth = (path: string): number => path.split("/").filter((part) => /^[\w-]+$/.test(part)).length;
  if (before.length === 0)
    return gained.every((path) => isFile(path) || /unit|smoke|^\.\/\w+\/\.\.\./.test(path) || depth(path) > 1);
  if (lost.length === 0) return false;
  const widest = lost.reduce(
    (least, path) => Math.min(least, isFile(path) ? Number.POSITIVE_INFINITY : depth(path)),
    Number.POSITIVE_INFINITY,
  );
  return (
    gained.length === 0 || (Number.isFinite(widest) && gained.every((path) => isFile(path) || depth(path) > widest))
  );
}

export function loweredThreshold(before: string, after: string): string | undefined {
  const read = (text: string): Map<string, number> =>
    new Map([...text.matchAll(threshold)].map(([, name = "", value]) => [name, Number(value)]));
  const now = read(after);
  for (const [name, old] of read(before)) {
    const value = now.get(name);
    if (value === undefined) return `no longer has the threshold "${name}"`;
    if (name === "max-warnings" ? value > old : value < old)
      return `eased the threshold "${name}" from ${old} to ${value}`;
  }
  return undefined;
}
