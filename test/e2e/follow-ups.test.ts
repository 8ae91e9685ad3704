import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, sleep } from "../support/scratch.ts";
import { brokenPrefixes } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const script = ({ prompt }) =>
  /^(go|First)/.test(prompt) ? "Worked.\n\n```followups\n- First thing\n- [ask] Push it\n```" : "Done.";
/** The prompts, without the note that the timer adds. */
const sent = (world) => world.prompts().map((prompt) => prompt.split("\n\n")[0]);
const open = (host, piAutoprompt) => createWorld(host, { script, settings: { piAutoprompt } });

describe.each(hosts)("$name, follow-ups", (host) => {
  test("in the terminal they run by themselves until a bound, hidden from the screen, with the cache intact", async () => {
    const world = await open(host, { timeoutSeconds: 1 });
    const terminal = await startTerminal(world);
    await terminal.submit("go");
    await terminal.see(/the first runs in 1s.*\n ► First thing\n {3}\[ask\] Push it/);
    await terminal.see(/3 turns in a row made no progress[\s\S]*3 automatic turns, 330\s+tokens/);
    await terminal.press(keys.down, keys.enter);
    await terminal.see("Done.");
    expect([sent(world), brokenPrefixes(world.requests)]).toEqual([
      ["go", ...Array(3).fill("First thing"), "Push it"],
      0,
    ]);
    expect(terminal.screen()).not.toContain("- First thing");
  });

  test.each([
    ["typing, which loses no key,", [..."1abc"], /─\n1abc/],
    ["Esc", [keys.escape], /Worked/],
    ["/reload", [..."/reload", keys.enter], /Reloaded/],
  ])("%s ends the countdown", async (_how, pressed, seen) => {
    const world = await open(host, { timeoutSeconds: 2 });
    const terminal = await startTerminal(world);
    await terminal.submit("go");
    await terminal.see("the first runs in");
    await terminal.press(...pressed);
    await terminal.see(seen);
    await sleep(2500);
    expect([world.prompts(), terminal.screen().includes("First thing"), terminal.isRunning()]).toEqual([
      ["go"],
      false,
      true,
    ]);
  });

  test("in RPC they are off until switched on, and a countdown, but not that switch, ends with the session", async () => {
    const world = await open(host, { timeoutSeconds: 2 });
    const rpc = startRpc(world);
    await rpc.turn("go");
    await rpc.prompt("/autoprompt on");
    await rpc.turn("go again");
    expect(world.requests.map(({ briefing }) => briefing.includes("followups"))).toEqual([false, true]);
    await eventually(() => world.requests.length === 3 && rpc.uiCalls("select").length === 2);
    await rpc.send({ type: "new_session" });
    await rpc.prompt("/autoprompt status");
    expect(rpc.notices().at(-1)).toContain("Follow-ups: on");
    await sleep(2500);
    expect([sent(world), (await rpc.send({ type: "get_state" })).success]).toEqual([
      ["go", "go again", "First thing"],
      true,
    ]);
  });

  test("the timer's push is refused and shown, and the user's own goes through", async () => {
    const command = "git push origin HEAD:refs/heads/shared";
    const world = await createWorld(host, {
      settings: { piAutoprompt: { timeoutSeconds: 1 } },
      script: ({ prompt, toolResults }) => {
        if (prompt === "go") return "Worked.\n\n```followups\n- Den Stand abgleichen\n```";
        return toolResults.length === 0 ? { tools: [["bash", { command }]] } : `Tried: ${prompt.slice(0, 9)}.`;
      },
    });
    const git = (...args) => execFileSync("git", args, { cwd: world.cwd, env: world.env, encoding: "utf8" });
    git("init", "--quiet", "--bare", join(world.home, "remote.git"));
    git("remote", "add", "origin", join(world.home, "remote.git"));
    const terminal = await startTerminal(world);
    await terminal.submit("go");
    await terminal.see(/paused: a timer cannot approve `git push origin/);
    expect(git("ls-remote", "origin")).toBe("");
    expect(world.requests.at(-1)).toMatchObject({
      prompt: expect.stringContaining("approves nothing new"),
      toolResults: [expect.stringContaining("A timer started this turn")],
    });
    await terminal.submit("push it");
    await terminal.see("Tried: push it.");
    expect(git("ls-remote", "origin")).toContain("refs/heads/shared");
  });

  test("switched off in the settings they stay off in a new session, and their history moves out", async () => {
    const world = await open(host, { enabled: false, history: ["older"] });
    const read = (path) => JSON.parse(readFileSync(join(world.agentDir, path), "utf8"));
    const terminal = await startTerminal(world);
    await eventually(() => !readFileSync(join(world.agentDir, "settings.json"), "utf8").includes("older"));
    expect(read("pi-cadence/follow-up-history.json")).toEqual({ history: ["older"] });
    await terminal.submit("/new");
    await terminal.see("New session");
    await terminal.submit("/autoprompt status");
    await terminal.see("Follow-ups: off");
  });

  test("in print mode the request gets no briefing", async () => {
    const world = await open(host, {});
    expect((await world.run("-p", "go")).stdout).toContain("```followups");
    expect(world.requests.map(({ body }) => body.messages.length)).toEqual([2]);
  });
});

test("two Pi processes that write settings at once lose none of each other's keys", async () => {
  const world = await open(newPi, { maxTurns: 7 });
  const [one, two] = [startRpc(world), startRpc(world)];
  const repeat = async (send) => {
    for (let n = 1; n <= 30; n++) await send(n);
  };
  await Promise.all([one, two].map((rpc) => rpc.send({ type: "get_state" })));
  await Promise.all([
    repeat((n) => one.prompt(`/autoprompt timeout ${n}`)),
    repeat((n) =>
      two
        .prompt(`/autoprompt mode ${n % 2 ? "normal" : "conservative"}`)
        .then(() => two.send({ type: "set_auto_retry", enabled: n % 2 === 1 })),
    ),
  ]);
  await sleep(300);
  expect(JSON.parse(readFileSync(join(world.agentDir, "settings.json"), "utf8"))).toMatchObject({
    defaultModel: "scripted-model",
    retry: { enabled: false },
    piAutoprompt: { maxTurns: 7, timeoutSeconds: 30, mode: "conservative" },
  });
});
