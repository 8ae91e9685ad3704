import { execFileSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./pi.ts";
import { commit, git, initRepository } from "./scratch.ts";

// The developer's own npm settings, but no compiler: nodegit fails to build, as it does for many users.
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
