import { baseName, isBelow, resolvePath } from "../../bash/paths.ts";
import type { Table } from "../../bash/program.ts";
import { readArguments } from "../../bash/tracing/command.ts";
import { anyText } from "../../bash/unknowns.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { parseJsonc } from "../../config/jsonc.ts";
import { isObject } from "../../is-object.ts";
import { isRefusal } from "../../refusal.ts";
import { type Finding, type Places, type Rule, runs, runsScript, unlessDryRun, when } from "./finding.ts";
import { hazardsOfName } from "./names.ts";
import { wrapper } from "./wrappers.ts";

function scriptsIn(manifest: string): Record<string, unknown> {
  const parsed = parseJsonc(manifest, () => undefined);
  const scripts = !isRefusal(parsed) && isObject(parsed.value) && parsed.value.scripts;
  return isObject(scripts) ? scripts : {};
}

/** What the nearest package.json runs for a script, with its pre and post scripts. `otherwise` holds if it has none. */
function packageScript(words: readonly string[], cwd: string, places: Places, otherwise: Finding[] = []): Finding[] {
  const [name = "", ...args] = words;
  const follow = (manifest: string | undefined): Finding[] => {
    if (manifest === undefined) {
      if (cwd === anyText) return packageScript(words, places.project, places, otherwise);
      return isBelow(places.project, cwd) ? packageScript(words, resolvePath(cwd, ".."), places, otherwise) : otherwise;
    }
    const [prefix = "", afterStar] = name.split("*");
    const isRun = (key: string): boolean =>
      afterStar === undefined ? [name, `pre${name}`, `post${name}`].includes(key) : key.startsWith(prefix);
    const found = Object.entries(scriptsIn(manifest)).filter(([key]) => isRun(key));
    if (found.length === 0) return otherwise;
    return found.flatMap(([key, source]) => runsScript(key === name ? `${source} "$@"` : `${source}`, { cwd }, args));
  };
  return [{ kind: "file", path: `${cwd}/package.json`, follow }];
}

function namedScript(words: readonly string[], cwd: string, places: Places, otherwise?: Finding[]): Finding[] {
  const [name = ""] = words;
  if (name === anyText) return ["isUnknown"];
  return [
    ...hazardsOfName(name),
    ...packageScript(
      words.filter((word) => word !== "--"),
      cwd,
      places,
      otherwise,
    ),
  ];
}

const executor: Rule = (command) => {
  const parsed = readArguments(command.args, "-p -c -w --package --call --from --with", true);
  const [tool, ...args] = parsed.operands;
  const inline = valuesOf(parsed, "-c --call").flatMap((source) => runsScript(source, command));
  return tool === undefined ? inline : runs([tool.replace(/(?<=.)@[^/@]*$/, ""), ...args], command);
};

const folderOptions = "-C --prefix --dir --cwd";
const managerOptions = `${folderOptions} -F --filter --workspace --registry --loglevel`;
const changesRegistry =
  /^(deprecate|(dist-tags?|tag|owner|access|token|team) (add|rm|remove|set|grant|revoke|create))\b/;

const packageManager: Rule = (command, places) => {
  const valued = command.name === "npm" ? `${managerOptions} -w` : managerOptions;
  const [action = "install", ...rest] = readArguments(command.args, valued, true).operands;
  const cwd = valuesOf(readArguments(command.args, valued), folderOptions).reduce(resolvePath, command.cwd);
  const next = { ...command, cwd, args: rest };
  const { operands } = readArguments(rest, valued, true);
  if (/^(workspace|workspaces|npm|recursive)$/.test(action)) {
    return runs([command.name, ...rest.slice(action.startsWith("workspace") ? 1 : 0)], next);
  }
  if (/^(exec|x|dlx)$/.test(action)) return executor(next, places);
  if (/^(un)?publish$/.test(action)) return unlessDryRun(() => ["publishes"])(command, places);
  if (changesRegistry.test(`${action} ${operands[0]}`)) return ["changesService"];
  if (/^(install|i|ci)$/.test(action))
    return ["install", "prepare"].flatMap((name) => packageScript([name], cwd, places));
  const words = /^(run|run-script)$/.test(action) ? operands : [action === "t" ? "test" : action, ...rest];
  // All but npm run a program or a file of that name if there is no such script.
  return namedScript(words, cwd, places, command.name === "npm" ? [] : runs(words, next));
};

/** The commands of these targets and of what they depend on. Make's own variables stay unknown. */
function recipes(makefile: string, targets: readonly string[], cwd: string): Finding[] {
  const text = makefile.replaceAll("\r\n", "\n").replaceAll("\\\n", " ");
  const rules = new Map<string, { readonly needs: string; readonly recipe: string }>();
  for (const [, names = "", needs = "", recipe = ""] of text.matchAll(/^(\w[^:=\n]*):(?!=)(.*)((?:\n\t.*)*)/gm)) {
    for (const name of names.trim().split(/\s+/)) if (recipe || !rules.has(name)) rules.set(name, { needs, recipe });
  }
  const wanted = new Set(targets.length > 0 ? targets : [...rules.keys()].slice(0, 1));
  const lines: string[] = [];
  for (const target of wanted) {
    const { needs = "", recipe = "" } = rules.get(target) ?? {};
    for (const needed of needs.split("#")[0]?.match(/\S+/g) ?? []) wanted.add(needed);
    lines.push(...recipe.split("\n"));
  }
  const asShell = (line: string): string =>
    line
      .replace(/^[\s@+-]+/, "")
      .replaceAll("$(MAKE)", "make")
      .replaceAll("$$", "$");
  return lines.filter((line) => line !== "").flatMap((line) => runsScript(asShell(line), { cwd }));
}

const make: Rule = (command) => {
  const parsed = readArguments(command.args, "-C -f --directory --file");
  if (hasOption(parsed, "-n --dry-run --just-print")) return [];
  const cwd = valuesOf(parsed, "-C --directory").reduce(resolvePath, command.cwd);
  const targets = parsed.operands.filter((word) => !/=|^\d+$/.test(word));
  const path = resolvePath(cwd, valuesOf(parsed, "-f --file")[0] ?? "Makefile");
  return [
    ...targets.flatMap(hazardsOfName),
    { kind: "file", path, follow: (text) => recipes(text ?? "", targets, cwd) },
  ];
};

/** Each operand may be a task. A path or a setting is none. */
const taskRunner: Rule = unlessDryRun(({ args }) => {
  const { operands } = readArguments(args, "-p -P -D -f -x -c --tests --filter --project --configuration");
  const tasks = operands.filter((word) => !/[/=]|\.\w+$/.test(word));
  const isFirstOnly = /^(test|generate|g|new|add|install|startapp|makemigrations|make:.*)$/.test(tasks[0] ?? "");
  return isFirstOnly && !tasks.some((task) => /^(deploy|publish)$/.test(task)) ? [] : tasks.flatMap(hazardsOfName);
});

/** A toolchain that publishes with one of these subcommands, and perhaps runs other programs with `run` or `exec`. */
function toolchain(publishing: RegExp, runsPrograms = false): Rule {
  return (command, places) => {
    const [action = "", ...args] = readArguments(command.args, "", true).operands.filter(
      (word) => !word.startsWith("+"),
    );
    if (runsPrograms && /^(run|exec)$/.test(action)) {
      return wrapper("-n -p --name --with --python --project --directory --extra --group")(
        { ...command, args },
        places,
      );
    }
    return unlessDryRun(() => when(publishing.test(`${action} ${args[0] ?? ""}`), "publishes"))(command, places);
  };
}

/** Other version control than git. */
function versionControl(publishing: RegExp): Rule {
  return (command, places) => {
    const parsed = readArguments(command.args);
    const [action = ""] = parsed.operands;
    const isForcedUpdate = /^(up|update|co|checkout|goto)$/.test(action) && hasOption(parsed, "-C --clean");
    const discards = isForcedUpdate || /^(revert|restore|purge|strip|abandon)$/.test(action);
    return [...toolchain(publishing)(command, places), ...when(discards, "discardsWork")];
  };
}

export const runnerRules: Table<Rule> = {
  "npm pnpm yarn bun": packageManager,
  "npx pnpx bunx uvx": executor,
  "run-s run-p npm-run-all": ({ args, cwd }, places) =>
    readArguments(args).operands.flatMap((script) => namedScript(script.split(" "), cwd, places)),
  "make gmake": make,
  "just task rake rails gradle gradlew mvn mvnw sbt mix nx turbo lerna gulp grunt invoke fab cap mage composer deno fastlane artisan manage.py django-admin tox nox":
    (command, places) => [
      ...taskRunner(command, places),
      ...when(
        /^(manage\.py|django-admin)$/.test(baseName(command.path)) && /^(flush|loaddata)$/.test(command.args[0] ?? ""),
        "changesService",
      ),
      ...when(
        command.name === "lerna" && command.args[0] === "version" && !command.args.includes("--no-push"),
        "publishes",
      ),
    ],
  "uv poetry pdm hatch pipenv pipx bundle conda micromamba rye": toolchain(/^publish /, true),
  "cargo gem twine flit maturin nuget dart flutter pod swift cabal stack jsr vsce ovsx changeset goreleaser mkdocs hugo docusaurus":
    toolchain(/^(upload|push|yank|release|deploy|gh-deploy) |^\S+ (push|publish)$|^publish (?!-[cor])/),
  "hub gt skopeo crane oras": toolchain(/^(push|submit|pull-request|release|merge|copy|cp|sync|delete) /),
  "svn cvs": versionControl(/^(commit|ci|import) /),
  "hg sl jj": versionControl(/^push |^git push$/),
  dotnet: ({ args }) => [
    ...when(args.includes("push"), "publishes"),
    ...when(/^ef database (update|drop)/.test(args.join(" ")), "changesService"),
  ],
  "semantic-release release-it np gh-pages surge": unlessDryRun(() => ["publishes"]),
};
