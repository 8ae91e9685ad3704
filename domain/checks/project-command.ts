import { packageScriptCommand } from "./package-scripts.ts";

export type Purpose = "test" | "build";

export interface Folder {
  /** The names of its files, and those of `telltalePaths` that exist in it. */
  readonly names: ReadonlySet<string>;
  /** The texts of its `manifests`. */
  readonly texts: ReadonlyMap<string, string>;
  /** The names of the files in its `testFolders`. */
  readonly testNames: readonly string[];
}

/** In the order in which make looks for them. */
const makefiles = ["GNUmakefile", "makefile", "Makefile"];
const pythonManifests = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
const virtualPytests = [".venv/bin/pytest", "venv/bin/pytest", ".venv/Scripts/pytest.exe", "venv/Scripts/pytest.exe"];
const pythonManagers = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv" };

export const manifests = ["package.json", ...makefiles, ...pythonManifests];
export const telltalePaths = virtualPytests;
export const testFolders = ["tests", "test"];

/** `above` holds the folders that enclose it, nearest first, where a workspace keeps its lockfile or wrapper. */
type Finder = (purpose: Purpose, folder: Folder, above: readonly Folder[]) => string | undefined;

/** What the project wrote for itself comes before a toolchain's default. */
const finders: readonly Finder[] = [packageScriptCommand, make, cargo, go, maven, gradle, pytest];

/** The command of the nearest folder that has one. `folders` lead from the working folder up to the repository's root. */
export function findProjectCommand(purpose: Purpose, folders: readonly Folder[]): string | undefined {
  for (const [depth, folder] of folders.entries()) {
    const command = finders.map((find) => find(purpose, folder, folders.slice(depth + 1))).find(Boolean);
    if (command) return depth === 0 ? command : `cd ${upward(depth)} && ${command}`;
  }
  return undefined;
}

function upward(depth: number): string {
  return depth === 0 ? "." : Array(depth).fill("..").join("/");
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
  return `${wrapper("mvnw", [folder, ...above]) ?? "mvn"} ${purpose === "test" ? "test" : "package -DskipTests"}`;
}

function gradle(purpose: Purpose, folder: Folder, above: readonly Folder[]): string | undefined {
  if (![...folder.names].some((name) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(name))) return undefined;
  return `${wrapper("gradlew", [folder, ...above]) ?? "gradle"} ${purpose === "test" ? "test" : "assemble"}`;
}

function wrapper(name: string, folders: readonly Folder[]): string | undefined {
  const depth = folders.findIndex(({ names }) => names.has(name));
  return depth < 0 ? undefined : `${upward(depth)}/${name}`;
}

function pytest(purpose: Purpose, folder: Folder, above: readonly Folder[]): string | undefined {
  const { names, texts, testNames } = folder;
  const usesPytest =
    pythonManifests.some((name) => /\bpytest\b/.test(texts.get(name) ?? "")) ||
    [...names, ...testNames].some((name) =>
      /^(?:\.?pytest\.(?:ini|toml)|(?:conftest|test_.*|.*_test)\.py)$/.test(name),
    );
  if (purpose !== "test" || !usesPytest) return undefined;
  const folders = [folder, ...above];
  const manager = Object.entries(pythonManagers).find(([lock]) => folders.some((each) => each.names.has(lock)))?.[1];
  if (manager) return `${manager} run pytest`;
  return virtualPytests.map((path) => wrapper(path, folders)).find(Boolean) ?? "pytest";
}
