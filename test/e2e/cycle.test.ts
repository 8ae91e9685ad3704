import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { cyclePlan, cycleStory, presenting } from "../support/cycle-story.ts";
import { keys } from "../support/keys.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, git, sleep } from "../support/scratch.ts";
import { allText, brokenPrefixes, heldAnswer, inOrder, never } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const questions = "```questions\n1. Which store?\n   - SQLite: one file\n   - Postgres: a server\n```";
const ticksIn = (path: string) => readFileSync(path, "utf8").match(/✅/g)?.length ?? 0;
const ctrlAltP = "\x1b\x10";

describe.each(hosts)("$name, from an idea to a build", (host) => {
  test("in the terminal it takes one command and Enter, seven requests and no broken prefix", async () => {
    const world = await createWorld(host, { script: cycleStory });
    const terminal = await startTerminal(world, { columns: 80, rows: 24 });
    await terminal.submit("/planit five files");
    await terminal.see(/Five files 5 steps, 6 checks[\s\S]*\$ test -f one\.txt/);
    await terminal.press(keys.enter);
    await terminal.see("Build done");
    expect(world.requests).toHaveLength(7);
    expect(brokenPrefixes(world.requests)).toBe(0);
    expect(ticksIn(world.plans()[0])).toBe(5);
  });

  test("in the terminal: the shortcut, a question, a comment, the revision and a fresh build", async () => {
    const revised = presenting(cyclePlan.replace("Five files", "Five notes"));
    const planning = [questions, presenting(), revised];
    const world = await createWorld(host, { script: (request) => planning.shift() ?? cycleStory(request) });
    const terminal = await startTerminal(world, { columns: 80, rows: 24 });
    await terminal.press(ctrlAltP);
    await terminal.see("Planning, read-only");
    await terminal.submit("five files");
    await terminal.see("Type an answer");
    await terminal.press(keys.down, keys.enter);
    await terminal.see("esc keep planning");
    await terminal.press("c");
    await terminal.see("Comment on");
    await terminal.press(keys.enter, ..."短く", keys.enter, keys.escape);
    await terminal.see("send 1 comment");
    await terminal.press("s");
    await terminal.see(/Five notes 5 steps.*changed/);
    await terminal.press("f");
    await terminal.see("Press Enter to run it");
    await terminal.press(keys.enter);
    await terminal.see("Build done");
    expect(world.prompts().slice(1, 3)).toEqual([
      expect.stringContaining("Answer: Postgres"),
      expect.stringContaining("### Step 1: Write one.txt\n短く"),
    ]);
    expect(allText(world.requests.at(-1))).not.toContain("Postgres");
  });

  test("in the terminal questions and a review give way to a typed message, and do not come back", async () => {
    const revision = heldAnswer();
    const world = await createWorld(host, { script: inOrder(questions, presenting(), revision.answer) });
    const terminal = await startTerminal(world, { columns: 80, rows: 24 });
    await terminal.submit("/planit five files");
    await terminal.see("Type an answer");
    await terminal.press(..."you pick", keys.enter);
    await terminal.see("esc keep planning");
    await terminal.press(..."use notes", keys.enter);
    await eventually(() => world.prompts()[2] === "use notes");
    await sleep(1000);
    expect(terminal.screen()).not.toContain("esc keep planning");
    revision.give(presenting(cyclePlan.replace("Five files", "Five notes")));
    await terminal.see(/Five notes 5 steps.*changed/);
  });

  test("in RPC questions are selects, and a review that is ignored holds nothing up", async () => {
    const planning = [questions, presenting(), "Yes."];
    const world = await createWorld(host, { script: (request) => planning.shift() ?? cycleStory(request) });
    const rpc = startRpc(world);
    await rpc.prompt("/planit five files");
    await rpc.answer(({ options }) => ({ value: options[0] }));
    await eventually(() => rpc.uiCalls("select").length === 2);
    await rpc.turn("is that all?");
    expect((await rpc.answer(({ options }) => ({ value: options[0] }))).title).toContain('Build "Five files"?');
    await rpc.prompt("show it again");
    await rpc.answer(({ options }) => ({ value: options[0] }));
    await rpc.notice(/The build is done/);
    expect(world.prompts().slice(1, 4)).toEqual([expect.stringContaining("SQLite"), "is that all?", "show it again"]);
  });

  test.each([[["-p", "/planit five files"]], [["--planit", "-p", "five files"]]])(
    "%j saves the plan and builds nothing, and the next run can build it",
    async (args) => {
      const world = await createWorld(host, { script: cycleStory });
      expect(await world.run(...args)).toMatchObject({ code: 0, stderr: expect.stringContaining("Nothing was built") });
      expect(world.plans().map((path) => readFileSync(path, "utf8"))).toEqual([cyclePlan]);
      expect(git(world.cwd, "status", "--short")).toBe("");
      expect(await world.run("--continue", "-p", "/planit:build")).toMatchObject({ code: 0 });
      expect(world.requests).toHaveLength(7);
    },
  );

  test("print mode prints questions, and updates a plan that was talked past", async () => {
    const talk = [`${presenting("# Old\n\n1. Nothing\n")}\n\n${questions}`, "Agreed.", cyclePlan];
    const world = await createWorld(host, { script: (request) => talk.shift() ?? cycleStory(request) });
    const { code, stderr } = await world.run("-p", "/planit files", "five of them", "/planit:build");
    expect(stderr).toMatch(/SQLite \(recommended\)[\s\S]*updated first[\s\S]*test -f five\.txt[\s\S]*is done/);
    expect(code).toBe(0);
  });

  test("ticks keep a byte order mark, and stay out of the steps' commits", async () => {
    const world = await createWorld(host, { script: cycleStory });
    const path = join(world.cwd, "plan.md");
    writeFileSync(path, `\uFEFF${cyclePlan}`);
    git(world.cwd, "config", "user.name", "Tester");
    git(world.cwd, "config", "user.email", "tester@example.com");
    await world.run("-p", "/planit:build plan.md --commit");
    expect(git(world.cwd, "status", "--short")).toBe("?? plan.md");
    expect(readFileSync(path, "utf8")).toBe(`\uFEFF${cyclePlan.replace(/^### .*/gm, "$& ✅")}`);
  });

  test("a plan that comes with a tool call is saved", async () => {
    const script = inOrder({ text: presenting(), tools: [["bash", { command: "ls" }]] }, "That is the plan.");
    const world = await createWorld(host, { script });
    await world.run("-p", "/planit five files");
    expect(world.plans()).toHaveLength(1);
  });

  test("a committed plan carries a killed build into a new session, which mentions it", async () => {
    let hangs = true;
    const script = (request) => (hangs && request.toolResults.length === 4 ? never() : cycleStory(request));
    const world = await createWorld(host, { script, files: { "docs/plan.md": cyclePlan } });
    const path = join(world.cwd, "docs/plan.md");
    const { child, exited } = world.start("-p", "/planit:build docs/plan.md");
    child.stdin.end();
    await eventually(() => world.requests.length === 3 && ticksIn(path) === 2);
    child.kill("SIGKILL");
    await exited;
    hangs = false;
    writeFileSync(path, `${readFileSync(path, "utf8")}\nA note.\n`);
    const terminal = await startTerminal(world, { columns: 80, rows: 24 });
    await terminal.see("Unfinished build: Five files (2/5)");
    await terminal.submit("/planit:resume docs/plan.md");
    await terminal.see("esc keep planning");
    await terminal.press(keys.enter);
    await terminal.see("Build done");
    expect(world.requests).toHaveLength(3 + 4);
    expect(readFileSync(path, "utf8")).toBe(`${cyclePlan.replace(/^### .*/gm, "$& ✅")}\nA note.\n`);
  });
});
