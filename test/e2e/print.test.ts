import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts, newPi } from "../support/pi.ts";
import { cleanUp, git, writeFiles } from "../support/scratch.ts";
import { inOrder, overflow } from "../support/scripted-model.ts";

afterEach(cleanUp);

const config = {
  tasks: [
    ...["one", "two", "three"].map((name) => ({ name, prompt: name })),
    { name: "commit", prompt: "commit", requireDirty: true },
    { name: "facts", prompt: "{{branch}} / {{last_commit}} / {{files_changed}} / {{staged_files}}" },
  ],
  chains: { ship: ["one", "two", "three"] },
};
const smallHistory = { compaction: { keepRecentTokens: 1 } };

describe.each(hosts)("$name, print and JSON modes", (host) => {
  test("a task is sent with the repository's facts, and only its reply goes to stdout", async () => {
    const world = await createWorld(host, { config });
    writeFiles(world.cwd, { "new folder/設計.md": "" });
    expect(await world.run("-p", "/do-always facts")).toEqual({
      code: 0,
      stdout: "Reply to: main / First commit / new folder/設計.md / none\n",
      stderr: expect.stringMatching(/^✓ facts completed in [\d.]+s\nSpent: .*1 request.*\n$/),
    });
  });

  test("in JSON mode a chain runs, stdout stays JSON, and messages go to stderr", async () => {
    const world = await createWorld(host, { config });
    const { code, stdout, stderr } = await world.run("--mode", "json", "/do-always list", "/do-always chain ship");
    const events = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect([code, events.filter(({ type }) => type === "agent_end").length]).toEqual([0, 3]);
    expect(stderr).toMatch(/1\. one[\s\S]*Chain completed: 3\/3 steps/);
  });

  test.each([
    ["commit", "the working tree is clean"],
    ["chain one, commit", "The chain did not start"],
    ["thre", 'Did you mean "three"?'],
  ])("/do-always %s exits 1 and sends nothing", async (typed, message) => {
    const world = await createWorld(host, { config });
    expect(await world.run("-p", `/do-always ${typed}`)).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
    expect(world.prompts()).toEqual([]);
  });

  test("retried errors are not a failure", async () => {
    const busy = { status: 500, error: "busy" };
    const world = await createWorld(host, { config, script: inOrder("1", busy, busy, "2", "3") });
    expect(await world.run("-p", "/do-always chain ship")).toMatchObject({ code: 0, stdout: "3\n" });
    expect(world.prompts()).toEqual(["one", "two", "two", "two", "three"]);
    expect(world.requests.at(-1).body.messages.filter(({ role }) => role === "user")).toHaveLength(3);
  });

  test.each([
    ["retries run out", Array(3).fill({ status: 500, error: "busy" }), "busy"],
    ["the error is final", [{ status: 400, error: "bad request" }], "bad request"],
    ["the reply is cut off", [{ text: "Half", finish: "length" }], "cut off"],
  ])("the chain stops and exits 1 when %s", async (_case, answers, reason) => {
    const world = await createWorld(host, { config, script: inOrder("First result", ...answers) });
    const { code, stderr } = await world.run("-p", "/do-always chain ship");
    expect([code, world.prompts().includes("three")]).toEqual([1, false]);
    expect(stderr).toMatch(new RegExp(`Chain stopped at step 2/3, two, failed.*${reason}`));
    expect(world.reports()).toEqual([expect.stringMatching(/First result[\s\S]*○ 3\. three/)]);
  });

  test.each([
    ["an overflow", ["1", overflow, "2", "3"]],
    ["a full context", ["1", { text: "2", promptTokens: 95_000 }, "3"]],
  ])("the compaction after %s is not an end", async (_case, answers) => {
    const next = inOrder(...answers);
    const script = async (request) =>
      request.isCompaction ? new Promise((done) => setTimeout(done, 900, "Summary")) : next();
    const world = await createWorld(host, { config, script, settings: smallHistory });
    expect(await world.run("-p", "/do-always chain ship")).toMatchObject({ code: 0, stdout: "3\n" });
    expect(world.prompts()).toHaveLength(answers.length);
    expect(JSON.stringify(world.requests.at(-1).body.messages)).toContain("Summary");
  });

  test("an overflow whose compaction fails exits 1", async () => {
    const world = await createWorld(host, {
      config,
      script: inOrder("1", ...Array(9).fill(overflow)),
      settings: smallHistory,
    });
    const { code, stderr } = await world.run("-p", "/do-always chain ship");
    expect([code, stderr]).toEqual([1, expect.stringContaining("Chain stopped at step 2/3")]);
  });

  test("with no key, the first step fails with the cause and leaves no report", async () => {
    const world = await createWorld(host, { config });
    const { code, stderr } = await world.run("--model", "openai/gpt-4o", "-p", "/do-always chain ship");
    expect([code, world.reports()]).toEqual([1, []]);
    expect(stderr).toContain("failed to start: There is no API key for openai");
  });

  test("with no model at all, a task fails with the cause", async () => {
    const world = await createWorld(host, { config });
    writeFiles(world.agentDir, { "models.json": { providers: {} } });
    expect(await world.run("-p", "/do-always one")).toMatchObject({ code: 1, stderr: expect.stringMatching(/model/i) });
  });

  test("the report is neither committed by a later step nor counted as a change", async () => {
    const script = ({ prompt, toolResults }) =>
      prompt === "two" && toolResults.length === 0
        ? { tools: [["bash", { command: "git add -A && git commit -m swept" }]] }
        : "ok";
    const world = await createWorld(host, { config, script });
    writeFiles(world.cwd, { "work.txt": "work" });
    const { code, stderr } = await world.run("-p", "/do-always chain one, two, commit");
    expect([code, stderr]).toEqual([1, expect.stringContaining("step 3/3, commit, blocked")]);
    expect([git(world.cwd, "show", "--format=", "--name-only"), git(world.cwd, "status", "--short")]).toEqual([
      "work.txt",
      "",
    ]);
    expect(world.reports()).toHaveLength(1);
  });
});

test("Pi 1.11 leaves out the file of a project that is not trusted", async () => {
  const world = await createWorld(newPi, { files: { ".pi/do-always.json": [{ name: "theirs", prompt: "p" }] } });
  expect((await world.run("-p", "/do-always list")).stderr).toContain("theirs (project)");
  const { stderr } = await world.run("--no-approve", "-p", "/do-always list");
  expect(stderr).toMatch(/not trusted[\s\S]*Review changes/);
  expect(stderr).not.toContain("theirs");
});
