import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { spyOnGit } from "../support/git-spy.ts";
import { hasNodegit } from "../support/nodegit.ts";
import { cloneInto, npm, npmEnvironment, pack } from "../support/npm.ts";
import { createWorld, hosts, oldPi, packageRoot, type World } from "../support/pi.ts";
import { planStory } from "../support/plan-story.ts";
import { cleanUp, git, onCleanUp, scratchFolder } from "../support/scratch.ts";

const timeoutMs = 600_000;
const sources = { tarball: "", "git URL": "", "local path": "" };

beforeAll(async () => {
  const folder = scratchFolder();
  const clone = cloneInto(folder);
  git(folder, "clone", "--bare", clone, "owner/pi-cadence.git");
  git(join(folder, "owner/pi-cadence.git"), "update-server-info");
  const server = createServer(({ url }, response) => {
    const file = join(folder, new URL(url, "http://localhost").pathname);
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close());

  npm(clone, "install", "--omit=dev");
  sources["local path"] = clone;
  sources.tarball = pack(scratchFolder());
  sources["git URL"] = `http://127.0.0.1:${server.address().port}/owner/pi-cadence.git`;
}, timeoutMs);

afterAll(cleanUp, timeoutMs);

/** Runs a task that needs the history, and returns the git commands that it took. */
async function useIt(world: World) {
  const gitCalls = spyOnGit(world);
  expect(await world.run("-p", "/do-always last")).toMatchObject({ code: 0, stdout: "Reply to: First commit\n" });
  // The gate is one of the parts that load on demand.
  await world.run("-p", "/planit look");
  expect(world.requests.at(-1).toolResults.at(-1)).toBe("# Sample\n");
  return gitCalls();
}

/** Pi 0.73 takes `file:` for a version that is never the installed one, so there npm unpacks the tarball. */
function tarballSource({ host, env }: World) {
  if (host !== oldPi) return `npm:pi-cadence@file:${sources.tarball}`;
  const prefix = `--prefix=${env.npm_config_prefix}`;
  npm(env.HOME, "install", "--global", prefix, sources.tarball);
  return join(npm(env.HOME, "root", "--global", prefix), "pi-cadence");
}

describe.each(hosts)("$name installs", (host) => {
  test.each(Object.keys(sources))(
    "from a %s, with and without nodegit",
    async (kind) => {
      const world = await createWorld(host, {
        config: [{ name: "last", prompt: "{{last_commit}}" }],
        settings: { packages: [] },
        script: (request) => (request.prompt === "look" ? planStory(request) : `Reply to: ${request.prompt}`),
      });
      Object.assign(world.env, npmEnvironment, { npm_config_prefix: join(world.home, "npm") });
      expect(await world.run("install", kind === "tarball" ? tarballSource(world) : sources[kind])).toMatchObject({
        code: 0,
      });
      expect(await useIt(world)).toContain("log");
      if (!hasNodegit) return;

      // Our build of nodegit stands in for the five minutes. It is for the Node that runs the tests and the old Pi.
      const installed = (await world.run("list")).stdout
        .match(/^ +(\/\S+)\s*$/gm)
        .at(-1)
        .trim();
      const link = join(installed, "dist/node_modules/nodegit");
      mkdirSync(join(link, ".."));
      symlinkSync(join(packageRoot, "node_modules/nodegit"), link);
      try {
        expect((await useIt(world)).includes("log")).toBe(host !== oldPi && !process.version.startsWith("v22."));
      } finally {
        rmSync(join(link, ".."), { recursive: true });
      }
    },
    timeoutMs,
  );
});
