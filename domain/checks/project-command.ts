import { type Folder, nearest, type Purpose, upward } from "./folder.ts";
import { packageScriptCommand } from "./package-scripts.ts";
import { pytestCommand, pythonManifests, pythonPaths } from "./pytest-command.ts";

/** In the order in which make looks for them. */
const makefiles = ["GNUmakefile", "makefile", "Makefile"];

export const manifests = ["package.json", ...makefiles, ...pythonManifests];
export const telltalePaths = pythonPaths;
export const testFolders = ["tests", "test"];

/** `above` holds the folders that enclose it, nearest first, where a workspace keeps its lockfile or wrapper. */
type Finder = (purpose: Purpose, folder: Folder, above: readonly Folder[]) => string | undefined;

/** What the project wrote for itself comes before a toolchain's default. */
const finders: readonly Finder[] = [packageScriptCommand, make, cargo, go, maven, gradle, pytestCommand];

/** The command of the nearest folder that has one. `folders` lead from the working folder up to the repository's root. */
export function findProjectCommand(purpose: Purpose, folders: readonly Folder[]): string | undefined {
  for (const [depth, folder] of folders.entries()) {
    const command = finders.map((find) => find(purpose, folder, folders.slice(depth + 1))).find(Boolean);
    if (command) return depth === 0 ? command : `cd ${upward(depth)} && ${command}`;
  }
  return undefined;
}

function make(purpose: Purpose, { texts }: Folder): string | undefined {
  const makefile = makefiles.map((name) => texts.get(name)).find((text) => text !== undefined) ?? "";
  const rules = makefile.match(/^[^\s#:=][^\n#:=]*(?=:(?!:*=))/gm) ?? [];
  const targets = new Set(rules.flatMap((rule) => rule.split(/\s+/)));
  const target = (purpose === "test" ? ["test", "tests", "check"] : ["build", "all"]).find((name) => targets.has(name));
  return target && `make ${target}`;
}

function cargo(purpose: Purpose, { names }: Folder): string | undefined {
  return names.has("Cargo.toml") ? `cargo ${purpose}` : undefined;
}

function go(purpose: Purpose, { names }: Folder): string | undefined {
  return names.has("go.mod") ? `go ${purpose} ./...` : undefined;
}

function maven(purpose: Purpose, folder: Folder, above: readonly Folder[]): string | undefined {
  if (!folder.names.has("pom.xml")) return undefined;
  return `${nearest("mvnw", [folder, ...above]) ?? "mvn"} ${purpose === "test" ? "test" : "package -DskipTests"}`;
}

function gradle(purpose: Purpose, folder: Folder, above: readonly Folder[]): string | undefined {
  if (![...folder.names].some((name) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(name))) return undefined;
  return `${nearest("gradlew", [folder, ...above]) ?? "gradle"} ${purpose === "test" ? "test" : "assemble"}`;
}
