import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, hostsInBetween, newPi } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, git, scratchFolder, sleep, writeFiles } from "../support/scratch.ts";
import { allText, brokenPrefixes, inOrder, never, overflow, textOf } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const names = ["cart", "till", "door"];
const planOf = (check = "true") =>
  `# Shop\n\n${names.map((name, index) => `### Step ${index + 1}: Add ${name}\nCheck: \`${check}\`\n`).join("\n")}`;
const planned = ["/planit secret planning talk", "/planit:write"];
const verdict = (text: string) => `\`\`\`review\n${text}\n\`\`\``;
const isReview = ({ body }) => textOf(body.messages[0].content).startsWith("You review");
const isStep = (request) => !isReview(request) && !request.isCompaction && allText(request).includes("fresh context");
const stepOf = (request) => [...allText(request).matchAll(/- (\w{8}): Step \d: Add (\w+)/g)].slice(-3);

/** A model that knows only what the request holds. For each step it writes a file, and then completes the step. */
function builder(request, plan = planOf()) {
  const { prompt, toolResults } = request;
  if (prompt.startsWith("Write the plan")) return plan;
  if (prompt.startsWith("A reviewer")) {
    return toolResults.length > 0
      ? "Cards work now."
      : { tools: [["write", { path: "cards.txt", content: "Cards\n" }]] };
  }
  const done = [...allText(request).matchAll(/Completed todo (\w{8})/g)].map(([, id]) => id);
  const [, id, name] =
    stepOf(request)
      .sort((a, b) => names.indexOf(a[2]) - names.indexOf(b[2]))
      .find(([, id]) => !done.includes(id)) ?? [];
  if (!id) return "Done.";
  if (!toolResults.at(-1)?.includes(`${name}.txt`)) {
    return { text: `Musing on ${name}.`, tools: [["write", { path: `${name}.txt`, content: `${name}\n` }]] };
  }
  return {
    tools: [
      ["todo", { action: "add", id, text: `The ${name} is oak.` }],
      ["todo", { action: "complete", id }],
    ],
  };
}

/** The requests at which Pi is killed. */
function stageOf(request) {
  if (isReview(request)) return request.prompt.includes("=== cards.txt") ? "second-review" : "review";
  if (request.toolResults.at(-1)?.includes("cards.txt")) return "answer";
  if (request.toolResults.at(-1)?.includes("till.txt")) return "mid-step";
  return allText(request).includes("The till is oak") ? "step-start" : "other";
}

/** How many calls lack a result, and results a call. */
function unpaired({ body }) {
  const calls = body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  const results = body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  return [...calls, ...results].filter((id) => !calls.includes(id) || !results.includes(id)).length;
}

function sessionText({ agentDir }) {
  const name = readdirSync(agentDir, { recursive: true, encoding: "utf8" }).find((path) => path.endsWith(".jsonl"));
  return readFileSync(join(agentDir, name), "utf8");
}

describe.each(hosts)("$name, overnight", (host) => {
  test("a build with commits, a review and fresh steps is killed at each stage, and loses or doubles nothing", async () => {
    const marks = scratchFolder();
    // The first time, it hangs until Pi has been killed, and then fails, as if the machine had gone down.
    writeFiles(marks, {
      "stage.sh": `cd ${marks}; [ -e $1 ] && exit 0; touch $1; while [ -d ${marks} -a ! -e $1.over ]; do sleep 0.05; done; exit 1`,
    });
    const stage = (name: string) => `sh ${marks}/stage.sh ${name}`;
    const hangsOnce = (name: string) => !existsSync(join(marks, name)) && (writeFiles(marks, { [name]: "" }) ?? true);
    const script = (request) => {
      if (stageOf(request) !== "other" && hangsOnce(stageOf(request))) return never();
      if (!isReview(request)) return builder(request, planOf(stage("step-check")));
      return verdict(request.prompt.includes("=== cards.txt") ? "none" : "- missing: cards");
    };
    const world = await createWorld(host, { script, planConfig: { reviewModel: "cheap" } });
    for (const hook of ["pre-commit", "post-commit"]) {
      writeFiles(world.cwd, { [`.git/hooks/${hook}`]: `#!/bin/sh\n${stage(hook)}\n` });
      chmodSync(join(world.cwd, ".git/hooks", hook), 0o755);
    }
    writeFiles(world.cwd, { "staged.txt": "Mine\n", "README.md": "Mine too\n" });
    git(world.cwd, "add", "staged.txt");

    const options = `--commit --review --fresh-steps --check "${stage("last-check")}"`;
    const resume = ["-c", "-p", "--cadence-result", join(marks, "result.json"), "/cadence go"];
    let args = ["-p", ...planned, `/planit:build auto ${options}`];
    const stages = "step-check pre-commit post-commit mid-step step-start last-check review answer second-review";
    for (const name of stages.split(" ")) {
      const { child, exited } = world.start(...args);
      let stderr = "";
      child.stdin.end();
      child.stderr.on("data", (data) => (stderr += data));
      await eventually(
        () => existsSync(join(marks, name)),
        () => `${name}: ${stderr}`,
      );
      child.kill("SIGKILL");
      writeFiles(marks, { [`${name}.over`]: "" });
      await exited;
      args = resume;
    }
    expect(await world.run(...resume)).toMatchObject({ code: 0, stderr: expect.stringContaining("The build is done") });

    const log = git(world.cwd, "log", "--reverse", "--format=%s", "--name-only").split(/\n+/).slice(2);
    expect(log).toEqual([
      ...names.flatMap((name) => [`Add ${name}`, `${name}.txt`]),
      'Fix what checking "Shop" found',
      "cards.txt",
    ]);
    expect(git(world.cwd, "status", "--short")).toBe(" M README.md\nA  staged.txt");
    const result = JSON.parse(readFileSync(join(marks, "result.json"), "utf8"));
    expect(result.steps.map(({ commit }) => commit)).toEqual(
      git(world.cwd, "log", "--reverse", "--format=%H").split("\n").slice(1, 4),
    );
    for (const request of world.requests.filter(isStep)) {
      expect(new Set(allText(request).match(/Musing on \w+|secret planning/g)).size).toBeLessThan(2);
    }
    expect(allText(world.requests.findLast(isStep))).toMatch(/The cart is oak.*The till is oak/s);
    for (const request of world.requests.filter(isReview)) {
      expect(request.body.model).toBe("cheap");
      expect(allText(request)).not.toMatch(/Musing|secret planning|is oak|Mine/);
    }
    expect(sessionText(world)).toMatch(/secret planning.*Musing on cart.*Musing on till/s);
  }, 240_000);

  test("fresh steps keep the prefix within a step, each call with its result, and what the user said", async () => {
    let rpc: ReturnType<typeof startRpc>;
    const script = async (request) => {
      if (request.toolResults.at(-1)?.includes("cart.txt"))
        await rpc.prompt("Use tabs.", { streamingBehavior: "steer" });
      return builder(request);
    };
    const world = await createWorld(host, { script });
    await world.run("-p", ...planned);
    rpc = startRpc(world, "-c");
    await rpc.prompt("/planit:build auto --fresh-steps --check true");
    await rpc.answer(() => ({ confirmed: true }));
    await rpc.notice(/The build is done/);
    await rpc.turn("Thanks");
    const steps = world.requests.slice(2);
    expect(steps).toHaveLength(8);
    expect(brokenPrefixes(steps)).toBe(2);
    expect(steps.map(unpaired)).toEqual(steps.map(() => 0));
    const door = steps[4];
    expect(door.body.messages.map(({ role }) => role)).toEqual(["system", "user"]);
    expect(door.body.messages[0]).toEqual(world.requests[0].body.messages[0]);
    expect(door.body.tools).toEqual(world.requests[0].body.tools);
    expect(allText(door)).toMatch(/<plan>.*The till is oak.*<user>\nUse tabs/s);
  });

  test("each fresh step gets the opening prompt once, the first too", async () => {
    const world = await createWorld(host, { script: builder });
    await world.run("-p", ...planned, "/planit:build auto --fresh-steps --check true");
    const told = (request) =>
      [/Build the plan\./g, /As you finish each step/g, /this check runs: true/g].map(
        (words) => allText(request).match(words)?.length,
      );
    const steps = world.requests.filter(isStep);
    expect(steps.map(told)).toEqual(Array(7).fill([1, 1, 1]));
  });

  test("a compaction in a fresh step summarizes that step alone, and the build so far is told again", async () => {
    let hasOverflowed = false;
    const script = (request) => {
      if (request.isCompaction) return "Summary";
      if (hasOverflowed || !request.toolResults.at(-1)?.includes("door.txt")) return builder(request);
      hasOverflowed = true;
      return overflow;
    };
    const world = await createWorld(host, { script, settings: { compaction: { keepRecentTokens: 1 } } });
    const { code } = await world.run("-p", ...planned, "/planit:build auto --fresh-steps --check true");
    const summaries = world.requests.filter(({ isCompaction }) => isCompaction);
    expect([code, summaries.length > 0]).toEqual([0, true]);
    expect(summaries.map(allText).join()).not.toContain("Musing on cart");
    const after = world.requests[world.requests.indexOf(summaries.at(-1)) + 1];
    expect(allText(after)).toMatch(/<plan>.*The cart is oak.*The till is oak/s);
    expect(allText(after)).not.toContain("Musing on till");
    expect(unpaired(after)).toBe(0);
  });

  test("Esc stops a review", async () => {
    const world = await createWorld(host, { script: (request) => (isReview(request) ? never() : builder(request)) });
    await world.run("-p", ...planned, "/planit:build manual");
    const terminal = await startTerminal(world, { args: ["-c"] });
    await terminal.submit("/planit:build auto --review");
    await terminal.see("A reviewer is comparing");
    await eventually(() => world.requests.some(isReview));
    terminal.write(keys.escape);
    await terminal.see("its review was stopped");
  });

  test("a bound stops a reviewer before its next request", async () => {
    const script = (request) => (isReview(request) ? { tools: [["ls", {}]] } : builder(request));
    const world = await createWorld(host, { script, settings: { piAutoprompt: { maxRequests: 4 } } });
    const { code, stderr } = await world.run("-p", ...planned, "/planit:build auto --review");
    await sleep(200);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/in its review.*maxRequests/)]);
    expect(world.requests.filter(isReview)).toHaveLength(3);
  });

  test("a usage limit is waited out", async () => {
    const limit = { status: 429, error: "Usage limit reached. Your limit resets in 1s." };
    let failures = 0;
    const script = (request) => (request.prompt.startsWith("Build") && failures++ < 3 ? limit : builder(request));
    const world = await createWorld(host, {
      script,
      settings: { retry: { baseDelayMs: 50, maxRetries: 2, provider: { maxRetries: 0 } } },
    });
    const { code, stderr } = await world.run("-p", ...planned, "/planit:build auto --check true");
    expect([code, stderr]).toEqual([0, expect.stringMatching(/Waiting until \d.*The build is done/s)]);
    const resumed = world.requests.findIndex(({ prompt }) => prompt.startsWith("Go on"));
    expect(world.requests[resumed].receivedAt - world.requests[resumed - 1].receivedAt).toBeGreaterThan(5000);
  });
});

test.each(["anthropic-messages", "openai-responses"] as const)(
  "fresh steps and a review work through %s",
  async (api) => {
    const script = (request) => (allText(request).includes("You review") ? verdict("none") : builder(request));
    const world = await createWorld(newPi, { script, api });
    const { stderr } = await world.run("-p", ...planned, "/planit:build auto --fresh-steps --review");
    expect(stderr).toContain("The build is done");
    expect(allText(world.requests.findLast(isStep)).match(/Musing on \w+/g)).toEqual(["Musing on door"]);
  },
);

test.each([...hosts, ...hostsInBetween])(
  "$name: the reviewer reads the project, and can neither write nor read what is ignored or outside it",
  async (host) => {
    const look = {
      tools: [
        ["read", { path: "README.md" }],
        ["diff", { path: "cart.txt" }],
        ["read", { path: "../agent/models.json" }],
        ["write", { path: "notes.txt", content: "x" }],
        ["read", { path: ".env" }],
        ["grep", { pattern: "TOKEN", glob: ".env" }],
      ],
    };
    const reviewer = inOrder({ status: 503, error: "Service unavailable" }, look, verdict("none"));
    const world = await createWorld(host, { script: (request) => (isReview(request) ? reviewer() : builder(request)) });
    writeFiles(world.cwd, { ".env": "TOKEN=s3cret\n", ".git/info/exclude": ".env\n" });
    const args = ["--cadence-result", "../result.json", ...planned, "/planit:build auto --review"];
    expect(await world.run("-p", ...args)).toMatchObject({ code: 0 });
    const { body, toolResults } = world.requests.at(-1);
    expect(body.tools.map((tool) => tool.function.name).sort()).toEqual(["diff", "find", "grep", "ls", "read"]);
    expect(toolResults).toEqual(
      [/# Sample/, /\+cart/, /project has no/, /not found/, /Git ignores/, /in place of the glob/].map((each) =>
        expect.stringMatching(each),
      ),
    );
    const { spent } = JSON.parse(readFileSync(join(world.home, "result.json"), "utf8"));
    expect(spent.requests).toBe(world.requests.length - 2);
  },
);
