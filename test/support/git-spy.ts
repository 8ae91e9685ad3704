import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { World } from "./pi.ts";
import { scratchFolder } from "./scratch.ts";

/** Puts a logging git on Pi's PATH. Returns the subcommands run so far. */
export function spyOnGit(world: World) {
  const folder = scratchFolder();
  const log = join(folder, "log");
  const real = execFileSync("which", ["git"], { encoding: "utf8" }).trim();
  writeFileSync(log, "");
  writeFileSync(join(folder, "git"), `#!/bin/sh\necho "$1" >> '${log}'\nexec '${real}' "$@"\n`, { mode: 0o755 });
  world.env.PATH = folder + delimiter + world.env.PATH;
  return () => readFileSync(log, "utf8").split("\n").filter(Boolean);
}
