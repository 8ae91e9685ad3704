import { baseName } from "../bash/paths.ts";
import { isListed, lookUp, type Table } from "../bash/program.ts";
import { isKnown } from "../bash/unknowns.ts";

/** A test, build or script: it runs the project's code, and is not there to change the project. */
export interface ProjectRun {
  /** Its words without options and arguments, such as `npm run lint`. Undefined if they do not tell what runs. */
  readonly name: string | undefined;
}

/** Given the words after the program, how many of them belong to the name. "unnamed" is a run that has none. */
type Naming = (args: readonly string[]) => number | "unnamed" | undefined;

const changingOptions = /^(--(fix|write|apply|update-?snapshots?|snapshot-update|in-place)\b.*|-u)$/i;
const changingTasks = /^(install|uninstall|clean|deploy|publish|release|format|fmt|migrate)\b|\bfix$/;

const itself: Naming = () => 0;
const isOption = (word: string): boolean => word.startsWith("-");

function subcommands(names: string): Naming {
  return ([first = ""]) => (isListed(first, names) ? 1 : undefined);
}

/** Each target is part of the name, so that allowing one allows no other. */
const targets: Naming = (args) => (args.some((word) => changingTasks.test(word)) ? undefined : args.length);

const packageScripts: Naming = (args) => {
  const at = args.findIndex((word) => /^(run|run-script|exec|t|test|build|lint|check|typecheck)(:|$)/.test(word));
  if (at < 0 || (at > 0 && !isOption(args[0] ?? ""))) return undefined;
  if (!isListed(args[at] ?? "", "run run-script exec")) return at + 1;
  const script = args.findIndex((word, index) => index > at && !isOption(word));
  if (script < 0 || changingTasks.test(args[script] ?? "")) return undefined;
  return script === at + 1 ? script + 1 : args.length;
};

/** For `npx jest` and `uv run pytest`: the rest must be a run itself. */
function launcher(subcommand?: string): Naming {
  return (args) => {
    if (subcommand && args[0] !== subcommand) return undefined;
    const start = args.findIndex((word, at) => (at > 0 || !subcommand) && !isOption(word));
    const length = start < 0 ? undefined : nameLength(args.slice(start));
    return typeof length === "number" ? start + length : length;
  };
}

const interpreter: Naming = ([first = "-", ...rest]) => {
  if (first === "-m") return rest[0] === "unittest" ? 2 : launcher("-m")([first, ...rest]);
  if (first === "--test") return 1;
  if (/^-[a-z]*i/.test(first)) return undefined;
  return isOption(first) ? "unnamed" : 1;
};

const namings: Table<Naming> = {
  "jest vitest mocha ava tsc vue-tsc eslint pytest mypy pyright flake8 pylint tox nox rspec rubocop phpunit ctest":
    itself,
  "npm pnpm yarn bun": packageScripts,
  "npx bunx": launcher(),
  "uv poetry pipenv pdm hatch": launcher("run"),
  bundle: launcher("exec"),
  "cargo go dotnet swift zig deno dart flutter mix": subcommands(
    "test nextest bench build compile check clippy vet lint analyze run",
  ),
  "ruff biome playwright vite next golangci-lint rails": subcommands("check lint ci test build run"),
  "make just rake task ninja gradle gradlew mvn mvnw sbt bazel turbo nx": targets,
  "node tsx ts-node python python3 ruby perl php": interpreter,
  "bash sh zsh": ([script = "-"]) => (isOption(script) ? undefined : 1),
};

function nameLength([path = "", ...args]: readonly string[]): ReturnType<Naming> {
  const naming = lookUp(namings, baseName(path).replace(/(?<=^python3)\.\d+$/, ""));
  const isProjectScript = path.includes("/") && !/^[/~]/.test(path);
  const length = (naming ?? (isProjectScript ? itself : undefined))?.(args);
  return typeof length === "number" ? length + 1 : length;
}

/** Takes a command's words, with any variables that are set before it. */
export function projectRunOf(words: readonly string[]): ProjectRun | undefined {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const command = start < 0 ? [] : words.slice(start);
  const length = command.length > 200 ? undefined : nameLength(command);
  const isInterpreted = /^python[\d.]*$/.test(command[0] ?? "");
  if (length === undefined || command.slice(isInterpreted ? 2 : 1).some((word) => changingOptions.test(word))) {
    return undefined;
  }
  const name = length === "unnamed" ? undefined : command.slice(0, length).join(" ");
  return { name: name !== undefined && isKnown(name) ? name : undefined };
}
