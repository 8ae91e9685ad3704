import { type Folder, nearest, type Purpose } from "./folder.ts";

const pytestConfigs = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];
const virtualPytests = [".venv", "venv", "env"].flatMap((name) => [`${name}/bin/pytest`, `${name}/Scripts/pytest.exe`]);
const lockfiles = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv" };

export const pythonManifests = [
  ...["pyproject.toml", "setup.cfg", "tox.ini", "Pipfile", "requirements.txt", "requirements-dev.txt"],
  ...pytestConfigs,
];
export const pythonPaths = [...virtualPytests, "src"];

/** pytest in the project's own environment, able to import the project's code as it is now. */
export function pytestCommand(purpose: Purpose, folder: Folder, above: readonly Folder[]): string | undefined {
  if (purpose !== "test" || !usesPytest(folder)) return undefined;
  const folders = [folder, ...above];
  const pyproject = folder.texts.get("pyproject.toml") ?? "";
  const installed = virtualPytests.map((path) => nearest(path, folders)).find(Boolean);
  const locked = Object.entries(lockfiles).find(([lockfile]) => nearest(lockfile, folders))?.[1];
  const manager = locked ?? (installed ? undefined : configuredManager(folder, pyproject));
  const command = manager ? runThrough(manager, pyproject) : (installed ?? "pytest");
  const isInstalledInPlace = manager !== undefined && manager !== "pipenv" && /^\[build-system\]/m.test(pyproject);
  const setsPath = pythonManifests.some((name) => /^pythonpath ?=/m.test(folder.texts.get(name) ?? ""));
  if (isInstalledInPlace || setsPath) return command;
  return `PYTHONPATH=${folder.names.has("src") ? "src:" : ""}.:$PYTHONPATH ${command}`;
}

function usesPytest({ names, texts, testNames }: Folder): boolean {
  return (
    pytestConfigs.some((name) => names.has(name)) ||
    pythonManifests.some((name) => /\bpytest\b/.test(texts.get(name) ?? "")) ||
    [...names, ...testNames].some((name) => /^(?:conftest|test_.*|.*_test)\.py$/.test(name))
  );
}

/** Libraries often commit no lockfile. PDM's and Hatch's other tables only configure a build. */
function configuredManager({ names }: Folder, pyproject: string): string | undefined {
  const table = /^\[tool\.(uv|poetry|pdm(?=\.dev-dependencies)|hatch(?=\.envs\.hatch-test))[.\]]/m.exec(pyproject);
  return table?.[1] ?? (names.has("Pipfile") ? "pipenv" : undefined);
}

function runThrough(manager: string, pyproject: string): string {
  if (manager === "hatch") return "hatch test";
  return `${manager} run ${manager === "uv" ? uvOptions(pyproject) : ""}pytest`;
}

/** uv installs only the dependencies and the group "dev". Without pytest in those, it would run one from the PATH. */
function uvOptions(pyproject: string): string {
  const lists = listsWithPytest(pyproject);
  const usual = ["project.dependencies", "dependency-groups.dev", "tool.uv.dev-dependencies"];
  if (lists.some((list) => usual.includes(list))) return "";
  const nameIn = (table: string): string | undefined =>
    lists.find((list) => list.startsWith(`${table}.`))?.slice(table.length + 1);
  const [group, extra] = [nameIn("dependency-groups"), nameIn("project.optional-dependencies")];
  if (group) return `--group ${group} `;
  return extra ? `--extra ${extra} ` : "--with pytest ";
}

/** The keys whose values name pytest or a plugin of it, each after its table, as in "dependency-groups.test". */
function listsWithPytest(pyproject: string): string[] {
  const lists: string[] = [];
  let [table, key] = ["", ""];
  for (const line of pyproject.split("\n")) {
    table = /^\[([\w.-]+)\]/.exec(line)?.[1] ?? table;
    key = /^(\w[\w-]*) *=/.exec(line)?.[1] ?? key;
    if (/^[^#]*["']pytest\b/.test(line)) lists.push(`${table}.${key}`);
  }
  return lists;
}
