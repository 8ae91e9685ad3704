import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { npm } from "../support/npm.ts";
import { packageRoot } from "../support/pi.ts";
import { bubblewraps, sandboxed, startShell } from "../support/sandbox.ts";
import { onCleanUp, scratchFolder, sleep } from "../support/scratch.ts";
import { median, type Row, timed } from "./measure.ts";

const library = "@anthropic-ai/sandbox-runtime";
const command = "echo ran";
const rounds = 101;

/** npm leaves an optional package out on a Node that it does not declare, so it is installed apart. */
async function installLibrary() {
  const folder = scratchFolder();
  const version = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).optionalDependencies[library];
  npm(folder, "install", "--prefix", folder, "--ignore-scripts", "--no-audit", `${library}@${version}`);
  return (await import(createRequire(join(folder, "index.js")).resolve(library))).SandboxManager;
}

/** The time that each sandbox adds to a command, from wrapping it to having its result. The library needs socat and rg. */
export async function sandbox(): Promise<Row[]> {
  if (!bubblewraps.overlay) throw new Error("This benchmark needs a bubblewrap with overlays.");
  const ours = sandboxed("overlay");
  const { cwd, env } = ours;
  const manager = await installLibrary();
  const before = { cwd: process.cwd(), path: process.env.PATH };
  // The library works from the process's own folder and PATH.
  process.chdir(cwd);
  process.env.PATH = env.PATH;
  onCleanUp(async () => {
    await manager.reset();
    process.chdir(before.cwd);
    process.env.PATH = before.path;
  });

  const ways = {
    bare: () => startShell(command, cwd, env).ended,
    ours: () => ours.run(command),
    baseline: async () => {
      const result = await startShell(await manager.wrapWithSandbox(command), cwd, env).ended;
      manager.cleanupAfterCommand();
      return result;
    },
  };
  const firstUse = {
    ours: await timed(() => ours.sandbox.open()),
    baseline: await timed(() =>
      manager.initialize({
        network: { allowedDomains: [], deniedDomains: [] },
        filesystem: { denyRead: [], allowWrite: [cwd], denyWrite: [] },
      }),
    ),
  };
  const samples = { bare: [], ours: [], baseline: [] };
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(ways)) {
      // So that no way pays for the clearing up after the one before it.
      await sleep(30);
      samples[name].push(await timed(async () => mustHaveRun(name, await run())));
    }
  }
  const added = (times: number[]) => median(times) - median(samples.bare);
  return [
    {
      what: "Time that the sandbox adds to a command",
      ours: added(samples.ours),
      baseline: added(samples.baseline),
      unit: "ms",
      target: 0.3,
    },
    { what: "Setting the sandbox up, at first use", ...firstUse, unit: "ms" },
  ];
}

function mustHaveRun(name: string, { output }: { output: string }) {
  if (output !== "ran\n") throw new Error(`The command did not run (${name}): ${output}`);
}
