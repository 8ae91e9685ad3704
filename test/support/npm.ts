import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { newPi, packageRoot, type World } from "./pi.ts";
import { commit, git, initRepository, onCleanUp, scratchFolder, writeFiles } from "./scratch.ts";

// The developer's own npm settings, but no compiler and no prebuilt download: an install that builds anything fails.
export const npmEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /proxy|^npm_config_registry$|^NODE_EXTRA_CA/i.test(name)),
  ),
  ...Object.fromEntries(
    ["userconfig", "globalconfig", "cache"].map((key) => [
      `npm_config_${key}`,
      execFileSync("npm", ["config", "get", key], { encoding: "utf8" }).trim(),
    ]),
  ),
  npm_config_prefer_offline: "true",
  npm_config_build_from_source: "true",
  npm_config_nodedir: join(process.execPath, "../.."),
  CC: "false",
  CXX: "false",
};

export function npm(cwd: string, ...args: string[]) {
  return execFileSync("npm", args, {
    cwd,
    env: { PATH: process.env.PATH, ...npmEnvironment },
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

/** The working tree as a new repository in the folder, with nothing installed or built. */
export function cloneInto(folder: string) {
  const clone = initRepository(join(folder, "pi-cadence"));
  for (const file of git(packageRoot, "ls-files", "--cached", "--others", "--exclude-standard").split("\n")) {
    if (existsSync(join(packageRoot, file))) cpSync(join(packageRoot, file), join(clone, file));
  }
  commit(clone, "The working tree");
  return clone;
}

/** Packs a clone with the checkout's development tools, which packing needs for the types. Returns the tarball. */
export function pack(folder: string) {
  const clone = cloneInto(folder);
  symlinkSync(join(packageRoot, "node_modules"), join(clone, "node_modules"));
  return join(clone, npm(clone, "pack", "--silent"));
}

/** Serves the working tree as a git repository on loopback. `publish` adds a commit to it. */
export async function serveRepository() {
  const folder = join(scratchFolder(), "owner");
  const clone = cloneInto(folder);
  const publish = (files: Record<string, string>) => {
    commit(clone, "A new version", files);
    git(clone, "update-server-info");
  };
  git(clone, "gc", "--quiet");
  const server = createServer(({ url }, response) => {
    const file = join(clone, ".git", new URL(url, "http://localhost").pathname.replace("/owner/pi-cadence.git", ""));
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}/owner/pi-cadence.git`, clone, publish };
}

/** Installs the other package managers. Gives the `npmCommand` of each, and an environment in which they share caches. */
export function installPackageManagers() {
  const folder = scratchFolder();
  writeFiles(folder, {
    "package.json": {
      dependencies: { npm: "12.2.3", pnpm: "12.31.0", bun: "1.5.0" },
      allowScripts: { pnpm: true, bun: true },
    },
  });
  npm(folder, "install");
  const bin = (name: string) => join(folder, "node_modules/.bin", name);
  return {
    commands: { "npm 11": ["npm"], "npm 12": [newPi.node, bin("npm")], pnpm: [bin("pnpm")], Bun: [bin("bun")] },
    env: {
      XDG_CACHE_HOME: join(folder, "cache"),
      XDG_DATA_HOME: join(folder, "data"),
      BUN_INSTALL_CACHE_DIR: join(folder, "bun"),
    },
  };
}

/** Where Pi has put the package. */
export async function installedFolder(world: World) {
  const { stdout } = await world.run("list");
  return stdout
    .match(/^ +(\/\S+)\s*$/gm)
    .at(-1)
    .trim();
}
