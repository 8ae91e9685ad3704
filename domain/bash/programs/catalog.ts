import { isListed, lookUp, type Program, type Table } from "../program.ts";
import { archivers } from "./archivers.ts";
import { builtins } from "./builtins.ts";
import { fileTools } from "./file-tools.ts";
import { git } from "./git.ts";
import { interpreters } from "./interpreters.ts";
import { packageManagers } from "./package-managers.ts";
import { services } from "./services.ts";
import { systemTools } from "./system-tools.ts";
import { toolchains } from "./toolchains.ts";
import { wrappers } from "./wrappers.ts";

const tables: readonly Table[] = [
  fileTools,
  builtins,
  { git },
  wrappers,
  archivers,
  systemTools,
  interpreters,
  packageManagers,
  toolchains,
  services,
];

/** Programs with no read-only use but to print their version or help. */
const onlyAskedAboutThemselves = `make gmake cmake ninja meson bazel mvn javac kotlinc scala swift zig ghc elixir erl
  lua R Rscript julia dart flutter npx corepack tsx ts-node eslint prettier biome jest vitest mocha vite webpack esbuild
  turbo playwright pytest mypy black flake8 pylint tox pipx pipenv rails rake curl wget rsync psql mysql mongosh
  redis-cli redis-server nginx aws gcloud az ansible vim nvim nano emacs tmux cp mv rm mkdir touch chmod ln
  protoc ffmpeg pandoc gpg ld gdb lldb valgrind pre-commit fish ctags svn hg gradle`;

/** Programs that take `--help` after any one subcommand. */
const helpOnSubcommands = "gh docker podman kubectl helm terraform tofu pip pip3 uv npm";

const versionOptions: Table<string> = {
  "node npm npx pnpm yarn bun tsc eslint prettier make ruby perl php lua mvn docker gcc clang nginx composer": "-v",
  "python python3 pip pip3 cargo rustc rustup uv deno ssh tmux psql curl wget": "-V",
  "java javac kotlinc scala ffmpeg xcodebuild": "-version",
};

export function findProgram(name: string): Program | undefined {
  const plainName = withoutVersion(name);
  for (const table of tables) {
    const program = lookUp(table, plainName);
    if (program !== undefined) return program;
  }
  return undefined;
}

export function runsCommands(name: string): boolean {
  return lookUp(wrappers, name) !== undefined || isListed(name, "find gfind fd fdfind");
}

/** An unknown program or a project's script may ignore `--help` and do its work, so this holds for listed ones only. */
export function asksAboutItself(name: string, args: readonly string[]): boolean {
  const [option] = args;
  if (args.length === 2 && args[1] === "--help")
    return isListed(name, helpOnSubcommands) && /^[a-z]+$/.test(option ?? "");
  if (args.length !== 1 || !option?.startsWith("-")) return false;
  if (option !== "--version" && option !== "--help") return lookUp(versionOptions, withoutVersion(name)) === option;
  return isListed(name, onlyAskedAboutThemselves) || findProgram(name) !== undefined;
}

function withoutVersion(name: string): string {
  return name.replace(/^(python3|pip3)\.\d+$/, "$1");
}
