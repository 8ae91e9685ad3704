import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const cleanups: (() => unknown)[] = [];

export function onCleanUp(action: () => unknown) {
  cleanups.push(action);
}

/** Ends the processes and servers, and removes the folders, that the helpers have made so far. */
export async function cleanUp() {
  for (const action of cleanups.splice(0).reverse()) await action();
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pi-cadence-")));
  onCleanUp(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** An object is written as JSON. */
export function writeFiles(folder: string, files: Record<string, string | object>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isJson = typeof content === "object" && !Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isJson ? JSON.stringify(content, null, 2) : content);
  }
}

export function git(cwd: string, ...args: string[]) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C" };
  return execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 }).trimEnd();
}

export function initRepository(folder: string, ...options: string[]) {
  mkdirSync(folder, { recursive: true });
  git(folder, "init", "--quiet", "--initial-branch=main", ...options);
  git(folder, "config", "user.name", "Test User");
  git(folder, "config", "user.email", "test@example.invalid");
  git(folder, "config", "gc.auto", "0");
  return folder;
}

export function commit(folder: string, message: string, files: Record<string, string | object> = {}) {
  writeFiles(folder, files);
  git(folder, "add", "--all");
  git(folder, "commit", "--quiet", "--allow-empty", "--message", message);
}

export const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Polls until the probe gives something truthy. */
export async function eventually<Value>(probe: () => Value, describe = () => String(probe), timeoutMs = 30_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const value = probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${describe()}`);
}
