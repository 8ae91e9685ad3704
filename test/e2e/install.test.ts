import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { spyOnGit } from "../support/git-spy.ts";
import { hasNodegit } from "../support/nodegit.ts";
import {
  cloneInto,
  installedFolder,
  installPackageManagers,
  npm,
  npmEnvironment,
  pack,
  serveRepository,
} from "../support/npm.ts";
import { createWorld, hosts, oldPi, type PiHost, packageRoot, type World } from "../support/pi.ts";
import { planStory } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, scratchFolder, writeFiles } from "../support/scratch.ts";

const timeoutMs = 600_000;
const lazily = <Value>(make: () => Value) => {
  let value: Value;
  return () => (value ??= make());
};
const managers = lazily(installPackageManagers);
const tarball = lazily(() => pack(scratchFolder()));
let repository: Awaited<ReturnType<typeof serveRepository>>;

beforeAll(async () => {
  repository = await serveRepository();
}, timeoutMs);

afterAll(cleanUp, timeoutMs);

async function withoutPackage(host: PiHost, npmCommand?: string[]) {
  const world = await createWorld(host, {
    config: [{ name: "last", prompt: "{{last_commit}}" }],
    settings: { packages: [], npmCommand },
    script: (request) => (request.prompt === "look" ? planStory(request) : `Reply to: ${request.prompt}`),
  });
  Object.assign(world.env, npmEnvironment, { npm_config_prefix: join(world.home, "npm") });
  return world;
}

async function succeeds(run: ReturnType<World["run"]>) {
  const { code, stdout, stderr } = await run;
  if (code !== 0) throw new Error(`Pi exited with ${code}:\n${stdout}\n${stderr}`);
}

/** The gate's reader of bash is one of the parts that load on demand. */
function expectOnlyReads({ requests, cwd }: World) {
  expect(requests.at(-1).toolResults.at(-1)).toBe("# Sample\n");
  expect(existsSync(join(cwd, "early.txt"))).toBe(false);
}

async function useIt(world: World) {
  expect(await world.run("-p", "/do-always last")).toMatchObject({ code: 0, stdout: "Reply to: First commit\n" });
  await world.run("-p", "/planit look");
  expectOnlyReads(world);
}

/** Pi 0.73 takes `file:` for a version that is never the installed one, so there npm unpacks the tarball. */
function tarballSource({ host, env }: World) {
  if (host !== oldPi) return `npm:pi-cadence@file:${tarball()}`;
  const prefix = `--prefix=${env.npm_config_prefix}`;
  npm(env.HOME, "install", "--global", prefix, tarball());
  return join(npm(env.HOME, "root", "--global", prefix), "pi-cadence");
}

function cloneSource() {
  const clone = cloneInto(scratchFolder());
  npm(clone, "install", "--omit=dev");
  return clone;
}

/**
 * Offline, as the tests run it, Pi skips `pi update`. Pi 1 runs the same code when a package is installed again.
 * Pi 0.73 does not, so these are the commands of its `updateGit`.
 */
async function update(world: World, url: string, cwd: string, [program, ...args]: string[]) {
  if (world.host !== oldPi) return succeeds(world.run("install", url));
  // Not synchronously, as this process serves the repository.
  const run = (file: string, ...words: string[]) => promisify(execFile)(file, words, { cwd, env: world.env });
  await run("git", "fetch");
  await run("git", "reset", "--hard", "@{upstream}");
  await run("git", "clean", "-fdx");
  await run(program, ...args, "install");
}

describe.each(hosts)("$name", (host) => {
  test.each([
    ["git URL", () => repository.url],
    ["tarball", tarballSource],
    ["local path", cloneSource],
  ])(
    "installs from a %s, and leaves nodegit out",
    async (_kind, source) => {
      const world = await withoutPackage(host);
      await succeeds(world.run("install", source(world)));
      const folder = await installedFolder(world);
      expect([join(folder, "node_modules/nodegit"), join(folder, "../nodegit")].filter(existsSync)).toEqual([]);
      await useIt(world);
    },
    timeoutMs,
  );

  test.each(
    ["npm 11", "npm 12", "pnpm", "Bun"].flatMap((name) => [
      [name, "on"],
      [name, "off"],
    ]),
  )(
    "installs through %s with scripts %s, and compiles nothing",
    async (name, scripts) => {
      const { commands, env } = managers();
      const flags = scripts === "off" ? ["--ignore-scripts"] : [];
      // Pi 0.73 asks for the development dependencies too. They take minutes, and matter only where scripts run.
      if (host === oldPi && scripts === "off") flags.push(name === "pnpm" ? "--prod" : "--omit=dev");
      const world = await withoutPackage(host, [...commands[name], ...flags]);
      Object.assign(world.env, env);
      await succeeds(world.run("install", repository.url));
      const folder = await installedFolder(world);
      // With the `--prod` that Pi 1 gives it, pnpm skips our own script too.
      const isBuilt = scripts === "on" && (name !== "pnpm" || host === oldPi);
      expect(existsSync(join(folder, "dist"))).toBe(isBuilt);
      expect(existsSync(join(folder, "node_modules/nodegit/build"))).toBe(false);
      await useIt(world);
      rmSync(folder, { recursive: true });
    },
    timeoutMs,
  );

  test(
    "keeps a running session and a new launch working during an update",
    async () => {
      // An npm that waits while the test holds the update between its cleaning and its install.
      const hold = scratchFolder();
      const waits = `[ "$1" != install ] || while [ -e ${hold}/held ]; do touch ${hold}/waiting; sleep 0.1; done`;
      const npmCommand = ["sh", "-c", `${waits}; exec npm "$@" --omit=dev`, "npm"];
      const world = await withoutPackage(host, npmCommand);
      const { url, clone, publish } = await serveRepository();
      await succeeds(world.run("install", url));
      const folder = await installedFolder(world);
      const rpc = startRpc(world, "--planit");
      await rpc.send({ type: "get_state" });

      const file = "adapters/pi/commands.ts";
      publish({ [file]: readFileSync(join(clone, file), "utf8").replace('"Automatic follow-ups"', '"Updated"') });
      writeFiles(hold, { held: "" });
      const updated = update(world, url, folder, npmCommand);
      await eventually(() => existsSync(join(hold, "waiting")));
      expect([join(folder, "dist"), join(folder, "node_modules")].filter(existsSync)).toEqual([]);

      await rpc.turn("look");
      expectOnlyReads(world);
      await rpc.send({ type: "new_session" });
      await rpc.turn("look");
      expectOnlyReads(world);
      await useIt(world);

      rmSync(join(hold, "held"));
      await updated;
      await rpc.send({ type: "new_session" });
      const { data } = await rpc.send({ type: "get_commands" });
      expect(data.commands).toContainEqual(expect.objectContaining({ name: "autoprompt", description: "Updated" }));
    },
    timeoutMs,
  );
});

// Our build of nodegit stands in for the five minutes. It is for the Node that runs the tests and the old Pi.
(hasNodegit ? test : test.skip)(
  "/cadence gives the command that adds nodegit, which is then used",
  async () => {
    const world = await withoutPackage(oldPi);
    await succeeds(world.run("install", repository.url));
    const overview = async () => Object.values(await world.run("-p", "/cadence")).join("\n");
    const { devDependencies } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
    const options = `--allow-scripts=nodegit nodegit@${devDependencies.nodegit}`;
    const prefix = join(world.home, ".pi/nodegit");
    const asInstalled = await overview();
    expect(asInstalled).toContain("Git history: the git command. For a faster commit browser you can add");
    expect(asInstalled).toContain(`npm install -g --prefix '${prefix}' ${options}`);
    expect(readFileSync(join(packageRoot, "docs/install.md"), "utf8")).toContain(`--prefix ~/.pi/nodegit ${options}`);

    npm(world.home, "install", "-g", "--prefix", prefix, ...options.split(" "), "--ignore-scripts");
    expect(await overview()).toContain("because nodegit cannot be used: it is not built for this Node");
    const built = "node_modules/nodegit/build/Release/nodegit.node";
    mkdirSync(dirname(join(prefix, "lib", built)), { recursive: true });
    symlinkSync(join(packageRoot, built), join(prefix, "lib", built));
    expect(await overview()).toContain("Git history: nodegit");
    const gitCalls = spyOnGit(world);
    await useIt(world);
    expect(gitCalls()).not.toContain("log");
  },
  timeoutMs,
);
