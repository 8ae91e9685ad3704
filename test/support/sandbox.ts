import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { SystemSandbox } from "../../adapters/sandbox/system-sandbox.ts";
import { sandboxNote } from "../../domain/sandbox/wording.ts";
import { commit, initRepository, onCleanUp, scratchFolder } from "./scratch.ts";

/** Where .ci/sandbox puts a bubblewrap with overlays, and one from before them. */
const installed =
  process.env.BUBBLEWRAPS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pi-cadence");

function works(folder: string, ...options: string[]) {
  const args = ["--unshare-all", "--ro-bind", "/", "/", ...options, "true"];
  return existsSync(join(folder, "bwrap")) && spawnSync(join(folder, "bwrap"), args).status === 0;
}

const folders = [...process.env.PATH.split(delimiter), join(installed, "bwrap-new"), join(installed, "bwrap-old")];
const hasOverlays = (folder: string) => works(folder, "--overlay-src", "/usr/share", "--tmp-overlay", "/usr/share");

/** The folder of a `bwrap` for each kind of sandbox, if this machine has one. */
export const bubblewraps = {
  overlay: folders.find(hasOverlays),
  "read-only": folders.find((folder) => works(folder) && !hasOverlays(folder)),
};

for (const [kind, folder] of Object.entries(bubblewraps)) {
  if (folder) continue;
  if (process.env.CI) throw new Error(`The ${kind} sandbox must work in CI. Run ".ci/sandbox install".`);
  console.warn(`No bubblewrap here gives the ${kind} sandbox: its tests are SKIPPED. See docs/sandbox.md.`);
}

export const pathWith = (folder: string) => [folder, process.env.PATH].join(delimiter);

/** Starts a line as Pi's bash tool does. */
export function startShell(line: string, cwd: string, env = process.env) {
  const child = spawn("/bin/bash", ["-c", line], { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return { child, output: () => output, ended: once(child, "close").then(([code]) => ({ code, output })) };
}

/** A sandbox over a new repository and home folder, unless the options name others. */
export function sandboxed(kind: keyof typeof bubblewraps, options: Record<string, unknown> = {}) {
  const homeDir = (options.homeDir as string) ?? scratchFolder();
  const cwd = (options.cwd as string) ?? initRepository(scratchFolder());
  if (!options.cwd) commit(cwd, "First commit", { "README.md": "# Sample\n", "src/a.js": "one\n", "lib/b.js": "" });
  const env = { ...process.env, HOME: homeDir, PATH: pathWith(bubblewraps[kind]), ...(options.env as object) };
  const sandbox = new SystemSandbox({ ...options, cwd, homeDir, env });
  onCleanUp(() => sandbox.close());
  const start = async (command: string) => {
    const wrapped = await sandbox.wrap(command);
    return { ...startShell(wrapped.command, cwd, env), finish: wrapped.finish };
  };
  const run = async (command: string) => {
    const { ended, finish } = await start(command);
    const result = await ended;
    const aftermath = await finish();
    return { ...result, ...aftermath, note: sandboxNote(aftermath, result.output) };
  };
  return { sandbox, cwd, homeDir, env, start, run };
}

/** The ids of the processes whose command line holds this text. */
export function processesWith(text: string) {
  return readdirSync("/proc").filter((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/cmdline`, "utf8").includes(text);
    } catch {
      return false;
    }
  });
}
