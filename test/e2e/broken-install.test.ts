import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts, type PiHost, packageRoot } from "../support/pi.ts";
import { planStory } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, scratchFolder } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const { files } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
/** What a tarball holds, but for the types, which only packing makes. */
const packed = files.filter((part: string) => part !== "dist/types");
const sources = ["esbuild.config.js", "adapters", "application", "composition", "domain", "ports"];

/** A world whose package has only these parts. */
async function withCopy(host: PiHost, parts: string[]) {
  const folder = scratchFolder();
  for (const part of ["package.json", ...parts])
    cpSync(join(packageRoot, part), join(folder, part), { recursive: true });
  const world = await createWorld(host, { settings: { packages: [folder] }, script: planStory });
  return {
    ...world,
    folder,
    pack: join(folder, "dist/pi.pack"),
    wrote: () => existsSync(join(world.cwd, "early.txt")),
  };
}

describe.each(hosts)("on $name", (host) => {
  test("launches that find no build make one, also at the same time", async () => {
    const world = await withCopy(host, sources);
    symlinkSync(join(packageRoot, "node_modules"), join(world.folder, "node_modules"));
    const runs = await Promise.all([world.run("-p", "/planit look"), world.run("-p", "/planit look")]);
    expect(runs).toMatchObject(Array(2).fill({ code: 0, stdout: "Done.\n" }));
    expect(world.wrote()).toBe(false);
    expect(existsSync(world.pack)).toBe(true);
  });

  test("without its dependencies, Pi starts and works, and says how to repair the package", async () => {
    const world = await withCopy(host, sources);
    const { code, stderr } = await world.run("-p", "look");
    expect(stderr).toContain("Cannot find package 'esbuild'");
    expect(stderr).toContain(`run "npm install --omit=dev" in ${world.folder}`);
    expect({ code, wrote: world.wrote() }).toEqual({ code: 0, wrote: true });
    const terminal = await startTerminal(world);
    await terminal.see("pi-cadence could not start");
  });

  test.each([
    ["missing", (pack: string) => rmSync(pack)],
    ["cut short", (pack: string) => truncateSync(pack, 500_000)],
    ["garbled", (pack: string) => writeFileSync(pack, readFileSync(pack, "utf8").replaceAll("(require,", "(("))],
  ])("with a build that is %s, a session that was planning still cannot write", async (_how, damage) => {
    const world = await withCopy(host, packed);
    await world.run("-p", "/planit look");
    damage(world.pack);
    const { code, stderr } = await world.run("--continue", "-p", "look again");
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('remove it with "pi remove"') });
    expect(world.requests.at(-1).toolResults[0]).toContain("This session is in plan mode");
    expect(world.wrote()).toBe(false);
  });

  test("a broken install keeps our commands from the model, and a wish to plan from writing", async () => {
    const world = await withCopy(host, sources);
    expect(await world.run("-p", "/do-always review")).toMatchObject({ code: 1, stdout: "" });
    expect(world.requests).toEqual([]);
    expect(await world.run("--planit", "-p", "look")).toMatchObject({ code: 0, stdout: "Done.\n" });
    const rpc = startRpc(world);
    await rpc.prompt("/planit\nadd a greeting");
    await rpc.notice(/To repair it/);
    await rpc.turn("look");
    expect(world.prompts()).toEqual(Array(4).fill("look"));
    expect(world.wrote()).toBe(false);
  });

  test("compiled code that is damaged on disk is made anew", async () => {
    const world = await withCopy(host, packed);
    await world.run("-p", "/planit look");
    const dist = join(world.folder, "dist");
    const caches = readdirSync(dist).flatMap((name) => (name.endsWith(".cache") ? [join(dist, name)] : []));
    expect(caches.length).toBeGreaterThan(1);
    for (const file of caches) writeFileSync(file, readFileSync(file).fill(255, 200, 2000));
    expect(await world.run("-p", "/planit look")).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(caches.filter((file) => readFileSync(file).includes(Buffer.alloc(1800, 255)))).toEqual([]);
  });

  test("a session goes on when the whole folder is taken away", async () => {
    const world = await withCopy(host, packed);
    const rpc = startRpc(world);
    await rpc.send({ type: "get_state" });
    rmSync(world.folder, { recursive: true });
    await rpc.turn("/planit look");
    expect(world.requests.at(-1).toolResults.at(-1)).toBe("# Sample\n");
    expect(world.wrote()).toBe(false);
  });
});
