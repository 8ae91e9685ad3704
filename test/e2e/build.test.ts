import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { check, planStory, planText } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, scratchFolder, sleep, writeFiles } from "../support/scratch.ts";
import { allText, brokenPrefixes, never } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const planned = ["/planit secret planning talk", "/planit:write"];
const modelsUsed = (world) =>
  world.requests.map(({ body }) => body.model).filter((model, index, all) => model !== all[index - 1]);
const savedSettings = (world) => JSON.parse(readFileSync(join(world.agentDir, "settings.json"), "utf8"));
const hangs = "sleep 600 & echo $! > child.pid; wait";

async function childOfCheck(world) {
  const file = join(world.cwd, "child.pid");
  const pid = Number(await eventually(() => existsSync(file) && readFileSync(file, "utf8")));
  return () =>
    eventually(
      () =>
        spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" })
          .stdout.replace(/Z.*/, "")
          .trim() === "",
    );
}

describe.each(hosts)("$name, building", (host) => {
  test("one approval carries the plan to a passing check, and every request extends the one before", async () => {
    const world = await createWorld(host, { script: planStory });
    const { code, stderr } = await world.run(
      "-p",
      ...planned,
      `/planit:build auto --check "${check}"`,
      "/planit:exit",
      "thanks",
    );
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/The build is done\.\n✓ Step 1[\s\S]*✓ Step 2[\s\S]*exit code 1.*\n {2}passed/),
    ]);
    expect(world.prompts().find((prompt) => prompt.includes("not done"))).toContain("fixed.txt: No such file");
    expect([world.requests.length, brokenPrefixes(world.requests), world.requests.at(-1).briefing]).toEqual([
      11,
      0,
      expect.stringContaining("no longer applies"),
    ]);
  });

  test("a check that times out fails the build, ends its children, and exits 1", async () => {
    const world = await createWorld(host, {
      script: planStory,
      planConfig: { check: hangs, retries: 0, checkTimeoutSeconds: 0.5 },
    });
    expect(await world.run("-p", ...planned, "/planit:build")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("The build failed: its check timed out"),
    });
    await (await childOfCheck(world))();
  });

  test.each([
    ["the plan write", ({ prompt }) => prompt.startsWith("Write the plan"), ["/planit:write", "/planit:build"]],
    ["the first step", ({ prompt }) => prompt.startsWith("Build the plan"), ["/planit:build"]],
    ["the second step", ({ prompt }) => prompt.startsWith("Go on"), ["/planit:build"]],
    ["the repair", ({ prompt }) => prompt.includes("not done"), ["/planit:build"]],
  ])(
    "killed during %s, it restarts nothing, keeps the defaults, and goes on when asked",
    async (_stage, isStage, commands) => {
      let isFirstLife = true;
      const script = (request) => (isFirstLife && isStage(request) ? never() : planStory(request));
      const world = await createWorld(host, {
        script,
        planConfig: { check, planModel: "strong", buildModel: "scripted/cheap" },
      });
      const settings = savedSettings(world);
      const { child, exited } = world.start("-p", ...planned, "/planit:build");
      child.stdin.end();
      await eventually(() => world.requests.some(isStage));
      child.kill("SIGKILL");
      await exited;
      isFirstLife = false;
      const before = world.requests.length;
      await world.run("--continue", "-p", "/cadence");
      expect([world.requests.length, savedSettings(world)]).toEqual([before, settings]);

      expect(await world.run("--continue", "-p", ...commands, "hello")).toMatchObject({
        code: 0,
        stderr: expect.stringMatching(/The build is done\.\n✓ Step 1[\s\S]*✓ Step 2/),
      });
      expect([modelsUsed(world), savedSettings(world)]).toEqual([["strong", "cheap", "scripted-model"], settings]);
    },
  );

  test("in print mode, an ordinary prompt that closes the last step waits for the check", async () => {
    const script = (request) =>
      request.prompt === "finish" && request.toolResults.length === 0
        ? {
            tools: [...request.briefing.matchAll(/^- (\w{8})/gm)].map(([, id]) => ["todo", { action: "complete", id }]),
          }
        : planStory(request);
    const world = await createWorld(host, { script });
    expect(
      await world.run("-p", ...planned, '/planit:build manual --check "sleep 0.5; false"', "finish"),
    ).toMatchObject({ code: 1, stderr: expect.stringContaining("The build failed") });
  });

  test("killed during the check, it leaves no process behind", async () => {
    const world = await createWorld(host, { script: planStory, planConfig: { check: hangs } });
    const { child } = world.start("-p", ...planned, "/planit:build");
    child.stdin.end();
    const childEnded = await childOfCheck(world);
    child.kill("SIGKILL");
    await childEnded();
    expect(await world.run("--continue", "-p", '/planit:build --check "true"')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("The build is done"),
    });
  });

  test("a git that hangs ends with Pi, and so do its children", async () => {
    const world = await createWorld(host);
    const bin = scratchFolder();
    writeFileSync(join(bin, "git"), `#!/bin/sh\n${hangs}\n`, { mode: 0o755 });
    world.env.PATH = `${bin}:${world.env.PATH}`;
    const rpc = startRpc(world);
    await rpc.prompt("/do-always commit");
    const ended = await childOfCheck(world);
    await rpc.kill();
    expect(await ended()).toBe(true);
  });

  test.each([
    ["/reload", "Cut short by the reload"],
    ["/new", "In the session that you left"],
  ])("%s during a task's check ends it, and says so", async (command, heading) => {
    const world = await createWorld(host, { config: [{ name: "job", prompt: "p", autoRun: true, check: hangs }] });
    const terminal = await startTerminal(world);
    await terminal.submit("/do-always job");
    const ended = await childOfCheck(world);
    await terminal.submit(command);
    await terminal.see(heading);
    await ended();
    await sleep(500);
    expect(terminal.screen()).toContain("job paused: its check was stopped");
  });

  test("a chain that was killed resumes at its step, with its model, in the same report", async () => {
    let isFirstLife = true;
    const config = [
      { name: "a", prompt: "a" },
      { name: "b", prompt: "b {{args}}", model: "strong", thinking: "high" },
      { name: "c", prompt: "c" },
    ];
    const world = await createWorld(host, {
      config,
      script: ({ prompt }) => (isFirstLife && prompt.startsWith("b") ? never() : "ok"),
    });
    const settings = savedSettings(world);
    const rpc = startRpc(world);
    await rpc.prompt("/do-always chain a, b, c -- x\n y");
    await eventually(() => world.requests.length === 2);
    await rpc.kill();
    isFirstLife = false;
    expect(await world.run("--continue", "-p", "/do-always resume")).toMatchObject({ code: 0 });
    expect(
      world.requests.map(({ prompt, body }) => [/^[abc]\b/m.exec(prompt)[0], body.model, body.reasoning_effort]),
    ).toEqual([
      ["a", "scripted-model", undefined],
      ...Array(2).fill(["b", "strong", "high"]),
      ["c", "scripted-model", undefined],
    ]);
    expect([world.prompts()[2], world.reports(), savedSettings(world)]).toEqual([
      expect.stringMatching(/^The task below was interrupted.*\n\nb x\n y$/),
      [expect.stringMatching(/## 1\. a[\s\S]*Resumed[\s\S]*## 3\. c/)],
      settings,
    ]);
  });

  test("a model that the user picks while planning stands", async () => {
    const world = await createWorld(host, { planConfig: { planModel: "strong" } });
    const rpc = startRpc(world);
    await rpc.turn("/planit one");
    await rpc.send({ type: "set_model", provider: "scripted", modelId: "cheap" });
    await rpc.turn("two");
    await rpc.prompt("/planit:exit");
    await rpc.turn("three");
    expect(world.requests.map(({ body }) => body.model)).toEqual(["strong", "cheap", "cheap"]);
  });

  test("a fresh session has only the plan, its todos, its check and its model, and the planning one stays", async () => {
    const world = await createWorld(host, {
      script: planStory,
      planConfig: { check, planModel: "strong", buildModel: "cheap" },
    });
    const rpc = startRpc(world);
    await rpc.turn(planned[0]);
    await rpc.prompt(planned[1]);
    await rpc.notice(/Plan saved/);
    const planning = (await rpc.send({ type: "get_state" })).data.sessionFile;
    await rpc.prompt("/planit:build");
    await rpc.answer(({ options }) => ({ value: options[2] }));
    await rpc.notice(/The build is done[\s\S]*passed/);
    const first = allText(world.requests.find(({ prompt }) => prompt.startsWith("Build the plan")));
    expect([
      first.includes(planText.replace("###", () => `Check: \`${check}\`\n\n###`)),
      first.includes("secret"),
    ]).toEqual([true, false]);
    await rpc.turn("hello");
    expect(modelsUsed(world)).toEqual(["strong", "cheap", "scripted-model"]);
    await world.run("--session", planning, "-p", "more");
    expect([allText(world.requests.at(-1)).includes("secret"), world.requests.at(-1).toolResults[0]]).toEqual([
      true,
      expect.stringContaining("read-only"),
    ]);
  });

  test("a fresh session works in print mode, and a cancelled one changes nothing", async () => {
    const world = await createWorld(host, { script: planStory });
    expect(await world.run("-p", ...planned, "/planit:build fresh")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("The build is finished, but unverified"),
    });
    writeFiles(world.agentDir, {
      "extensions/veto.ts": 'export default (pi) => pi.on("session_before_switch", () => ({ cancel: true }));',
    });
    const { code, stderr } = await world.run("-p", ...planned, "/planit:build fresh", "/cadence");
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/nothing has changed[\s\S]*Plan: Planning[\s\S]*Todos: 0 open/),
    ]);
  });

  test("in the terminal: the dialog, the widget, Esc on the check, and going on", async () => {
    const world = await createWorld(host, { script: planStory, planConfig: { check: hangs } });
    const terminal = await startTerminal(world);
    await terminal.submit("/planit");
    await terminal.submit("/planit:write");
    await terminal.see("Plan saved");
    await terminal.submit("/planit:build");
    await terminal.see(/► Agent executes automatically\n {2}I'll drive[\s\S]*2 steps found/);
    await terminal.press(keys.enter);
    await terminal.see(/Building · 2\/2 · .*\$0\.0\d+ · Greeting/);
    await terminal.see("Running the check (Esc stops it)");
    const childEnded = await childOfCheck(world);
    await terminal.press(..."/to");
    await terminal.see("Show the todos");
    await terminal.press(keys.escape, keys.ctrlU);
    expect(terminal.screen()).toContain("Running the check");
    await terminal.press(keys.escape);
    await terminal.see("Build paused · 2/2");
    await childEnded();
    await sleep(300);
    await terminal.submit('/planit:build --check "true"');
    await terminal.see(/The build is done[\s\S]*Build done/);
  });
});
