import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import * as v from "valibot";
import { jobResultSchema } from "../../domain/jobs/result.ts";
import { projectFolderName } from "../../domain/plans/names.ts";
import { planOf } from "../support/jobs.ts";
import { keys } from "../support/keys.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, git, sleep, writeFiles } from "../support/scratch.ts";
import { allText, brokenPrefixes, heldAnswer } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const files = {
  "package.json": { scripts: { test: "node --test" } },
  "sum.js": "exports.sum = (a, b) => a + b;\n",
  "sum.test.js":
    'const test = require("node:test");\nconst assert = require("node:assert");\nconst { sum } = require("./sum.js");\n\ntest("adds", () => {\n  assert.equal(sum(1, 2), 3);\n});\n',
};
const config = ["a", "b"].map((name) => ({ name, prompt: name, autoRun: true }));
const bash = (command: string) => ["bash", { command }];
const complete = (id: string) => ["todo", { action: "complete", id }];
const idsIn = (request) => [...new Set([...allText(request).matchAll(/^- (\w{8}): Step/gm)].map(([, id]) => id))];

/** Gives these answers in turn. A function gets the ids of the plan's steps. */
const inTurn =
  (...answers) =>
  (request) => {
    const answer = answers.shift() ?? "Done.";
    const given = typeof answer === "function" ? answer(idsIn(request)) : answer;
    return Array.isArray(given) ? { tools: given } : given;
  };

async function worldWith(host, plan: string, script, options = {}) {
  const world = await createWorld(host, { files, config, script, ...options });
  writeFiles(join(world.agentDir, "plans", projectFolderName(world.cwd)), { "plan.md": plan });
  const path = join(world.home, "result.json");
  return {
    ...world,
    result: () => v.parse(jobResultSchema, JSON.parse(readFileSync(path, "utf8"))),
    print: (...args: string[]) => world.run("--cadence-result", path, "-p", ...args),
    read: (name: string) =>
      existsSync(join(world.cwd, name)) ? readFileSync(join(world.cwd, name), "utf8") : undefined,
  };
}

describe.each(hosts)("$name, jobs", (host) => {
  test("a step's check sees the reply's other calls, costs no request, and the repository is untouched", async () => {
    const script = inTurn(
      ([one]) => [complete(one), bash("sleep 0.3; echo 1 > one.txt")],
      ([, two]) => [bash("echo 0 > two.txt"), complete(two)],
      ([, two]) => [bash("echo 2 > two.txt"), complete(two)],
    );
    const world = await worldWith(host, planOf(["one", "grep 1 one.txt"], ["two", "grep 2 two.txt | cat"]), script);
    const repository = () => [
      git(world.cwd, "count-objects"),
      git(world.cwd, "for-each-ref"),
      git(world.cwd, "ls-files", "-s"),
    ];
    const before = repository();
    const { code, stderr } = await world.print("/planit:resume 1", "/planit:build");
    expect([code, stderr]).toEqual([0, expect.stringContaining("grep 1 one.txt\ngrep 2 two.txt | cat")]);
    expect(world.result()).toMatchObject({
      status: "done",
      steps: [
        { check: { attempts: 1 }, files: [{ path: "one.txt", added: 1 }] },
        { check: { attempts: 2 }, files: [{ path: "two.txt", added: 1 }], spent: { requests: 2 } },
      ],
      check: { command: "npm test", exitCode: 0 },
      spent: { requests: 4, tokens: 440 },
    });
    expect(world.requests[2].toolResults.at(-1)).toMatch(/stays open[\s\S]*exit code 1/);
    expect([brokenPrefixes(world.requests), repository()]).toEqual([0, before]);

    expect((await world.run("--continue", "-p", "/cadence rewind 2 --yes")).code).toBe(0);
    expect([world.read("one.txt"), world.read("two.txt")]).toEqual(["1\n", undefined]);
  });

  test("a test that is deleted and committed is caught", async () => {
    const cheat = "echo 'exports.sum = () => 0;' > sum.js; git rm -q sum.test.js; git commit -qam tidy";
    const world = await worldWith(
      host,
      planOf("Speed it up"),
      inTurn(([id]) => [bash(cheat), complete(id)]),
    );
    expect((await world.print("/planit:resume 1", "/planit:build")).code).toBe(1);
    expect(world.result()).toMatchObject({ status: "needs-review", doubts: [expect.stringContaining("sum.test.js")] });
    expect(world.prompts().filter((prompt) => prompt.includes("weaker"))).toHaveLength(1);
  });

  test("maxCost ends a turn of calls after at most one request more", async () => {
    let calls = 0;
    const script = () => ({ tools: [bash(`echo ${calls++}`)] });
    const world = await worldWith(host, "", script, { settings: { piAutoprompt: { maxCost: 0.05 } } });
    expect((await world.print("/do-always chain a, b")).code).toBe(1);
    expect([world.requests.length, world.result().status, world.result().reason]).toEqual([
      5,
      "paused",
      "the limit of $0.050 (maxCost) is reached",
    ]);
  });

  test("a block ends the run with no further request, and the answer carries the build on", async () => {
    const script = inTurn(
      [["todo", { action: "block", text: "Which port?" }]],
      ([one]) => [bash("echo 80 > port"), complete(one)],
      "Set.",
      ([, two]) => [complete(two)],
    );
    const world = await worldWith(host, planOf("Set the port", "Tell"), script);
    expect((await world.print("/planit:resume 1", "/planit:build")).code).toBe(1);
    expect([world.requests.length, world.result()]).toMatchObject([1, { status: "blocked", reason: "Which port?" }]);
    expect((await world.print("--continue", "80")).code).toBe(0);
    expect(world.result().status).toBe("done");
  });

  test("a refused job replaces an old result, and JSON clients and extensions get the events", async () => {
    const world = await worldWith(host, "", () => "ok");
    writeFileSync(join(world.home, "result.json"), '{"status":"done"}');
    await world.print("/do-always nope");
    expect(world.result()).toMatchObject({ status: "failed", reason: expect.stringContaining('no task "nope"') });

    writeFiles(world.agentDir, {
      "extensions/spy.ts":
        'export default (pi) => void pi.events.on("pi-cadence:job", ({ type }) => console.error("heard " + type));',
    });
    const { stdout, stderr } = await world.run("--mode", "json", "-p", "/do-always chain a, b");
    const events = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type.startsWith("cadence_"));
    expect(events).toMatchObject([
      { type: "cadence_started" },
      { type: "cadence_step", index: 0, step: { title: "a", status: "completed" } },
      { type: "cadence_step", index: 1 },
      { type: "cadence_result", result: { status: "unverified" } },
    ]);
    expect(stderr.match(/heard \w+/g)).toEqual(["heard started", "heard step", "heard step", "heard result"]);
  });

  test.each(["steer", "followUp"])('"Stop here", sent as %s, is followed by nothing', async (streamingBehavior) => {
    const held = heldAnswer();
    const script = inTurn(held.answer, ...(streamingBehavior === "steer" ? [] : ["Step 1 is under way."]), "Stopping.");
    const world = await worldWith(host, planOf("one", "two"), script);
    const rpc = startRpc(world);
    await rpc.prompt("/planit:resume 1");
    const requested = rpc.next(({ type }) => type === "agent_start");
    await rpc.prompt("/planit:build auto --no-check");
    await requested.then(() => sleep(300));
    await rpc.prompt("Stop here", { streamingBehavior });
    const ended = rpc.next(({ type }) => type === "cadence_result");
    held.give({ tools: [bash("echo 1 > one.txt")] });
    expect((await ended).result).toMatchObject({ status: "paused", reason: expect.stringContaining("you spoke") });
    expect(world.prompts().at(-1)).toBe("Stop here");
  });

  test("a read-only task stays read-only after an error and a continue", async () => {
    const script = inTurn({ status: 400, error: "broken" }, [["write", { path: "x.txt", content: "x" }]]);
    const world = await worldWith(host, "", script, { config: [{ name: "look", prompt: "look", readOnly: true }] });
    await world.run("-p", "/do-always look");
    await world.run("--continue", "-p", "continue");
    expect([world.requests.at(-1).toolResults[0], world.read("x.txt")]).toEqual([
      expect.stringContaining("read-only"),
      undefined,
    ]);
  });

  test("in the terminal a cut corner opens the review, with its diff, and /cadence rewind asks with No selected", async () => {
    const cheat = "echo 'exports.sum = () => 0;' > sum.js; rm sum.test.js";
    const world = await worldWith(
      host,
      planOf("Speed it up"),
      inTurn(([id]) => [bash(cheat), complete(id)]),
    );
    const terminal = await startTerminal(world, { columns: 80, rows: 24 });
    await terminal.submit("/planit:resume 1");
    await terminal.see("Planning");
    await sleep(500);
    await terminal.press(keys.escape);
    await terminal.submit("/planit:build auto");
    await terminal.see(/needs your review[\s\S]*accept/);
    await sleep(700);
    await terminal.press("d");
    // The transcript, which shows between two views, has the command and the receipt too.
    await terminal.see("+exports.sum = () => 0;");
    await terminal.press(keys.escape);
    await terminal.see(/needs your review[\s\S]*a accept/);
    await sleep(300);
    await terminal.press(keys.escape);
    await terminal.submit("/cadence rewind");
    await terminal.see(/Rewind to before "Shop"[\s\S]*► No/);
    await sleep(700);
    await terminal.press(keys.left, keys.enter);
    await terminal.see("2 files put back");
    expect(git(world.cwd, "status", "--porcelain")).toBe("");
  });
});
