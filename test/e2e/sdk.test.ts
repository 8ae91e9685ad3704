import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts } from "../support/pi.ts";
import { cleanUp, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

/** Runs a program that embeds Pi, and has `session` and `sleep`. Rejects unless it exits with 0. */
function embed(world, body: string) {
  const sdk = pathToFileURL(world.host.cli.replace(/dist[/\\].*$/, "dist/index.js"));
  writeFiles(world.home, {
    "program.mjs": `
      import { setTimeout as sleep } from "node:timers/promises";
      import { createAgentSession } from "${sdk}";
      const { session } = await createAgentSession();
      await session.bindExtensions({});
      ${body}`,
  });
  // As in a program that Pi's own bash tool has started.
  const env = { ...world.env, PI_CODING_AGENT: "true" };
  return promisify(execFile)(world.host.node, [join(world.home, "program.mjs")], {
    cwd: world.cwd,
    env,
    timeout: 60_000,
  });
}

describe.each(hosts)("$name, embedded through its SDK", (host) => {
  test("a failed command leaves the program's exit code alone", async () => {
    const { stderr } = await embed(
      await createWorld(host),
      `await session.prompt("/do-always nothing"); session.dispose();`,
    );
    expect(stderr).toContain("nothing");
  });

  test("disposing of a session just after a reply does not crash the program", async () => {
    const body = `await session.prompt("hello"); session.dispose(); await sleep(600); console.log("alive");`;
    expect(await embed(await createWorld(host), body)).toEqual({ stdout: "alive\n", stderr: "" });
  });

  test("disposing of a session ends the command that is waiting for its check", async () => {
    const config = [{ name: "job", prompt: "Work.", check: "touch began; sleep 600" }];
    const body = `
      const command = session.prompt("/do-always job");
      const { existsSync } = await import("node:fs");
      while (!existsSync("began")) await sleep(20);
      session.dispose();
      await command;
      console.log("ended");`;
    expect(await embed(await createWorld(host, { config }), body)).toMatchObject({ stdout: "ended\n" });
  });
});
