// Loaded only when there is no build to start from. It runs unbuilt, so it can import no library.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { registerOutOfOrder, warnAtStart } from "../adapters/pi/out-of-order.ts";

const folder = fileURLToPath(new URL("..", import.meta.url));
const buildScript = join(folder, "esbuild.config.js");
const buildLimitMs = 60_000;

/** Builds the package, as an install without scripts has not. If that fails, uses the build from before an update. */
export function recover(pi: ExtensionAPI, startFrom: (pack: string) => void): void {
  const hasSources = existsSync(buildScript);
  const repair = hasSources
    ? `run "npm install --omit=dev" in ${folder}`
    : 'remove it with "pi remove", and install it again';
  try {
    if (hasSources) build();
    startFrom("pi.pack");
  } catch (error) {
    const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
    try {
      startFrom("../.git/pi-cadence.pack");
      warnAtStart(pi, `pi-cadence is using its previous build. Unless "pi update" is running, ${repair}.`);
    } catch {
      registerOutOfOrder(pi, `pi-cadence could not start: ${cause}\nTo repair it, ${repair}. Then restart Pi.`);
    }
  }
}

/** In a process of its own, so that a half-installed esbuild cannot take Pi down. */
function build(): void {
  const { status, stderr, error } = spawnSync(process.execPath, [buildScript, "--pi-only"], {
    cwd: folder,
    // Where Pi is a single binary, this makes it run a script as Bun would.
    env: { ...process.env, BUN_BE_BUN: "1", NO_COLOR: "1" },
    encoding: "utf8",
    timeout: buildLimitMs,
  });
  if (status === 0) return;
  const cause = error?.message ?? /(?:\[ERROR\]|^\w*Error\b[^:\n]*:) (.*)/im.exec(stderr)?.[1] ?? "no reason given";
  throw new Error(`its build failed (${cause}).`);
}
