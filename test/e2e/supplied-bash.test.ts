import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { projectFolderName } from "../../domain/plans/names.ts";
import { planOf } from "../support/jobs.ts";
import { createWorld, newPi, oldPi } from "../support/pi.ts";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";
import { allText } from "../support/scripted-model.ts";

afterEach(cleanUp);

/** As Pi's SSH example, with a folder for the other machine. `more` is further code for the extension. */
const standIn = (folder: string, more = "") => `
  import { createBashTool } from "@mariozechner/pi-coding-agent";
  export default (pi) => {
    const tool = createBashTool(${JSON.stringify(folder)});
    pi.registerTool({ ...tool, execute: (id, input, signal) => tool.execute(id, input, signal) });
    ${more}
  };`;

const bash = (command: string) => () => ({ tools: [["bash", { command }]] });
const complete = (id: string) => ({ tools: [["todo", { action: "complete", id }]] });
const stop = () => "Done.";

async function setUp(host, { answers = [], step = "true", isShared = false, more = "", ...options }) {
  const script = (request) => (answers.shift() ?? stop)(/^- (\w{8}): Step/m.exec(allText(request))?.[1]);
  const world = await createWorld(host, { script, ...options });
  const there = isShared ? world.cwd : scratchFolder();
  writeFiles(world.agentDir, {
    "extensions/stand-in.ts": standIn(there, more),
    [`plans/${projectFolderName(world.cwd)}/plan.md`]: planOf(["Add a", step]),
  });
  const print = async (...prompts: string[]) => {
    const path = join(world.home, "result.json");
    const ending = await world.run("--cadence-result", path, "-p", ...prompts);
    return { ...ending, result: JSON.parse(readFileSync(path, "utf8")) };
  };
  return { ...world, there, print, build: (flags = "") => print("/planit:resume 1", `/planit:build auto ${flags}`) };
}

describe("on Pi 1.11, with another extension's bash", () => {
  test("a step's check and the last check run through it, also after a repair", async () => {
    const world = await setUp(newPi, {
      step: 'test "$CI" && cat a | head -1',
      answers: [complete, bash("touch a"), complete, stop, bash("touch b")],
    });
    const { stderr, result } = await world.build('--check "test -f b"');
    expect(stderr).toContain("Checks run through it once the agent has called the todo tool");
    expect(allText(world.requests[1])).toMatch(/through the agent's bash[\s\S]*cat: a: No such file/);
    expect(result).toMatchObject({
      status: "unverified",
      reason: expect.stringContaining("no file changed on this machine"),
      steps: [{ check: { status: "passed", attempts: 2 } }],
      check: { status: "passed", attempts: 2 },
    });
  });

  test("an honest build on shared files is done, with no extra request", async () => {
    const world = await setUp(newPi, {
      isShared: true,
      files: { Makefile: "test:\n\ttrue\n" },
      answers: [bash("touch a"), complete],
    });
    const { stderr, result } = await world.build();
    expect(result).toMatchObject({ status: "done" });
    expect(stderr).toMatch(/make test\s+passed in \S+ through the agent's bash/);
    expect(world.requests).toHaveLength(3);
  });

  test("a failure here before the first step does not excuse one there", async () => {
    const world = await setUp(newPi, { files: { Makefile: "test:\n\tfalse\n" }, answers: [complete] });
    const { code, stderr, result } = await world.build();
    expect(stderr).toMatch(/before the first step: it failed .* on this machine/);
    expect({ code, status: result.status }).toEqual({ code: 1, status: "failed" });
  });

  test("a check that a guard refuses pauses the build, and runs nowhere", async () => {
    const more = `pi.on("tool_call", ({ toolName }) => (toolName === "bash" ? { block: true, reason: "Not today." } : undefined));`;
    const world = await setUp(newPi, { more, answers: [complete] });
    const { stderr, result } = await world.build();
    expect(stderr).toContain("Not today.");
    expect(result).toMatchObject({ status: "paused", reason: expect.stringContaining("gave no result") });
  });

  test("after a call of todo, a task's check runs through it and keeps its timeout", async () => {
    const task = { name: "job", prompt: "Work.", autoRun: true, retries: 0, checkTimeoutSeconds: 0.5 };
    const world = await setUp(newPi, {
      config: [{ ...task, check: "sleep 60" }],
      answers: [() => ({ tools: [["todo", { action: "list" }]] })],
    });
    const { stderr, result } = await world.print("List the todos.", "/do-always job");
    expect(stderr).toContain("and checks run through it.");
    expect(result.reason).toMatch(/timed out after \S+ through the agent's bash/);
  });
});

test.each([
  [oldPi.name, "checks run on this machine", oldPi],
  [newPi.name, "Until then Pi does not allow that, and they run on this machine", newPi],
])("on %s, a task's check that passes on the wrong machine verifies nothing", async (_name, warning, host) => {
  const config = [{ name: "job", prompt: "Work.", autoRun: true, check: "test ! -f broken" }];
  const world = await setUp(host, { config, answers: [bash("touch broken")] });
  const { stderr, result } = await world.print("/do-always job");
  expect(stderr).toContain(warning);
  expect(stderr).toContain("Unverified: its check passed on this machine, where no file changed");
  expect(result.status).toBe("unverified");
});

test.each([oldPi, newPi])("on $name, a write that planning refuses is told of the model's own tools", async (host) => {
  const world = await setUp(host, { answers: [() => ({ tools: [["write", { path: "a", content: "" }]] })] });
  await world.run("-p", "/planit Add a");
  const tools = world.requests[0].body.tools.map((tool) => tool.function.name);
  const named = /You can use: (.*)\./.exec(world.requests[1].toolResults[0])[1].split(", ");
  expect(named).toContain("read");
  expect(tools).toEqual(expect.arrayContaining(named));
});
