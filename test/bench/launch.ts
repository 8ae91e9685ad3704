import { cpSync } from "node:fs";
import { join } from "node:path";
import { npmEnvironment, serveRepository } from "../support/npm.ts";
import { createWorld, hosts, newPi, type PiHost, packageRoot, type World } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";
import { type Row, sideBySide, timed } from "./measure.ts";
import { promptFiles } from "./repositories.ts";

async function launchRpc(world: World, ...args: string[]) {
  const start = performance.now();
  const rpc = startRpc(world, ...args);
  await rpc.send({ type: "get_state" });
  const elapsed = performance.now() - start;
  rpc.child.kill("SIGKILL");
  await rpc.exited;
  return elapsed;
}

export const launchers = {
  RPC: launchRpc,
  print: (world: World, ...args: string[]) => timed(() => world.run(...args, "-p", "hello")),
  async terminal(world: World, ...args: string[]) {
    const start = performance.now();
    const terminal = await startTerminal(world, { args });
    await terminal.kill();
    return terminal.readyAt - start;
  },
};

/** Two launches differ by more than the margin of a target. */
const launchRounds = 151;
const withoutPackage = { settings: { packages: [] } };
const targets = { RPC: 1.06, terminal: 1.06, print: 1.15 };

/** The package at a path that Pi has cached nothing for. */
function freshCopy() {
  const folder = scratchFolder();
  for (const part of ["package.json", "composition/pi-entry.ts", "dist/pi.pack"]) {
    cpSync(join(packageRoot, part), join(folder, part), { recursive: true });
  }
  return folder;
}

/** Times the second install, which finds its downloads in npm's cache. */
async function installFromGit(host: PiHost, url: string): Promise<Row> {
  const install = async () => {
    const world = await createWorld(host, withoutPackage);
    Object.assign(world.env, npmEnvironment);
    return timed(async () => {
      const { code, stderr } = await world.run("install", url);
      if (code !== 0) throw new Error(stderr);
    });
  };
  await install();
  return { what: `Install from a git URL, ${host.name}`, ours: await install(), unit: "ms", target: 30_000 };
}

export async function launch() {
  const rows: Row[] = [];
  const { url } = await serveRepository();
  for (const host of hosts.toReversed()) {
    const bare = await createWorld(host, withoutPackage);
    const installed = await createWorld(host);
    // Pi, Node and the package write their compile caches when a run ends by itself.
    for (const world of [bare, installed]) await launchers.print(world);
    for (const [mode, launcher] of Object.entries(launchers)) {
      const times = await sideBySide(
        host === newPi ? launchRounds : 5,
        () => launcher(installed),
        () => launcher(bare),
      );
      rows.push({
        what: `Launch, ${host.name}, ${mode}`,
        ...times,
        target: host === newPi ? targets[mode] : undefined,
      });
    }
    const first = async () => launchRpc(await createWorld(host, { settings: { packages: [freshCopy()] } }));
    rows.push({
      what: `First launch after install, ${host.name}, RPC`,
      ...(await sideBySide(5, first, () => launchRpc(bare))),
    });
    rows.push(await installFromGit(host, url));
  }
  const prompts = promptFiles(500);
  const empty = { "extensions/empty.ts": "export default () => {};" };
  return [
    ...rows,
    {
      what: `Launch with 500 prompt files, ${newPi.name}, RPC`,
      ...(await sideBySide(launchRounds, await launcherWith(prompts, {}), await launcherWith(prompts, withoutPackage))),
      target: targets.RPC,
    },
    {
      what: `Launch with an empty extension in place of ours, ${newPi.name}, RPC`,
      ...(await sideBySide(
        launchRounds,
        await launcherWith(empty, withoutPackage),
        await launcherWith({}, withoutPackage),
      )),
    },
  ];
}

async function launcherWith(agentFiles: Record<string, string>, options: object) {
  const world = await createWorld(newPi, options);
  writeFiles(world.agentDir, agentFiles);
  await launchers.print(world);
  return () => launchRpc(world);
}
