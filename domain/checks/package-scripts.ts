import * as v from "valibot";
import { parseJsonc } from "../config/jsonc.ts";
import { isRefusal } from "../refusal.ts";
import type { Folder, Purpose } from "./folder.ts";
import { shellQuoted } from "./shell-quoted.ts";
import { type Scripts, withoutWatching } from "./watch-mode.ts";

const manifestSchema = v.object({
  scripts: v.fallback(v.record(v.string(), v.fallback(v.string(), "")), {}),
  packageManager: v.fallback(v.string(), ""),
});

const lockfiles = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

/** Such as npm's `echo "Error: no test specified" && exit 1`. It can tell nothing. */
const placeholderCommand = /^(?:echo\b[^|]*|exit(?: \d+)?|true|false|:|)$/;

export function packageScriptCommand(purpose: Purpose, folder: Folder, above: readonly Folder[]): string | undefined {
  const { scripts } = manifestOf(folder);
  const script = scripts[purpose] ?? "";
  const commands = script.replace(/"[^"]*"|'[^']*'/g, "text").split(/&&|[;\n]/);
  if (commands.every((command) => placeholderCommand.test(command.trim()))) return undefined;
  const folders = [folder, ...above];
  const manager = folders.map(managerOf).find(Boolean) ?? "npm";
  const once = withoutWatching(script, scripts);
  // `bun test` is Bun's own runner, not the script.
  if (once === script) return purpose === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${purpose}`;
  const sibling = siblingThatEnds(purpose, scripts);
  if (sibling) return `${manager} run ${sibling}`;
  if (once === undefined) return undefined;
  const before = scripts[`pre${purpose}`] ? `${manager} run pre${purpose} && ` : "";
  return `${before}${shellOf(manager, folders)} ${shellQuoted(once)}`;
}

function manifestOf({ texts }: Folder): v.InferOutput<typeof manifestSchema> {
  const parsed = parseJsonc(texts.get("package.json") ?? "", () => undefined);
  const manifest = v.safeParse(manifestSchema, isRefusal(parsed) ? {} : parsed.value);
  return manifest.success ? manifest.output : { scripts: {}, packageManager: "" };
}

function managerOf(folder: Folder): string | undefined {
  const declared = /^(?:npm|pnpm|yarn|bun)(?=@|$)/.exec(manifestOf(folder).packageManager)?.[0];
  return declared ?? Object.entries(lockfiles).find(([name]) => folder.names.has(name))?.[1];
}

function siblingThatEnds(purpose: Purpose, scripts: Scripts): string | undefined {
  const names = ["ci", "run", "once"].map((suffix) => `${purpose}:${suffix}`);
  return names.find((name) => scripts[name] && withoutWatching(scripts[name], scripts) === scripts[name]);
}

/** Runs a line with the project's own programs on the PATH. Yarn 1 cannot, but npm finds what it installed. */
function shellOf(manager: string, folders: readonly Folder[]): string {
  if (manager === "pnpm") return "pnpm --shell-mode exec";
  const isModernYarn =
    manager === "yarn" && folders.some(({ names }) => names.has(".yarnrc.yml") || names.has(".pnp.cjs"));
  return isModernYarn ? "yarn exec" : "npm exec -c";
}
