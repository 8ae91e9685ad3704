// Readies a clone for the demo, or with --all for the tests and benchmarks. Whatever is up to date is left alone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { missingForNodegit } from "./nodegit-needs.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

function npm(args, cwd = root, stdio = "inherit") {
  const env = { ...process.env, JOBS: String(availableParallelism()) };
  return spawnSync("npm", args, { cwd, env, stdio, shell: process.platform === "win32" }).status === 0;
}

/** package.json denies the native packages their scripts, so that no install compiles them. Here they are asked for. */
function compile(name, stdio) {
  return npm(["rebuild", name, "--dangerously-allow-all-scripts", "--loglevel=error"], root, stdio) && loads(name);
}

function loads(name) {
  return spawnSync(process.execPath, ["-e", `require("${name}")`], { cwd: root }).status === 0;
}

function must(succeeded, what) {
  if (succeeded) return;
  console.error(`Could not ${what}. See npm's output above.`);
  process.exit(1);
}

function install(folder, ...flags) {
  const stamp = join(folder, "node_modules", ".lockfile-hash");
  const hash = createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  must(
    npm(["ci", "--no-audit", "--no-fund", "--loglevel=error", ...flags], folder),
    `install the packages of ${folder}`,
  );
  writeFileSync(stamp, hash);
}

/** The build takes about five minutes, so its result is kept outside the checkout. */
function provideNodegit() {
  if (loads("nodegit")) return;
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const key = [devDependencies.nodegit, process.platform, process.arch, process.versions.modules].join("-");
  const cached = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pi-cadence", `nodegit-${key}.node`);
  const built = join(root, "node_modules/nodegit/build/Release/nodegit.node");
  if (existsSync(cached)) cpSync(cached, built);
  if (loads("nodegit")) return;

  const skipped = "nodegit's tests will be SKIPPED";
  const missing = missingForNodegit();
  if (missing.length > 0) return console.warn(`${skipped}: its build needs ${missing.join(", ")}.`);

  console.log("Building nodegit. This takes about five minutes, once.");
  const logFile = join(root, "node_modules", ".nodegit-build.log");
  const log = openSync(logFile, "w");
  if (!compile("nodegit", ["ignore", log, log])) return console.warn(`${skipped}: its build failed. See ${logFile}.`);
  mkdirSync(dirname(cached), { recursive: true });
  cpSync(built, `${cached}.${process.pid}`);
  renameSync(`${cached}.${process.pid}`, cached);
}

// Without scripts, so that the demo does not wait for native builds.
install(root, "--ignore-scripts");
must(npm(["run", "--silent", "build"]), "build the package");
if (process.argv.includes("--all")) {
  install(join(root, "test/hosts/pi-1.11"));
  for (const host of ["pi-0.79", "pi-0.83"]) install(join(root, "test/hosts", host), "--ignore-scripts");
  must(loads("node-pty") || compile("node-pty"), "build node-pty, which needs a C++ compiler");
  provideNodegit();
}
