import { spawnSync } from "node:child_process";

export const hasNodegit = spawnSync(process.execPath, ["-e", 'require("nodegit")']).status === 0;

if (!hasNodegit) {
  if (process.env.CI) throw new Error("nodegit must load in CI.");
  console.warn("nodegit is not built: its tests are SKIPPED. See docs/install.md.");
}
