import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { MemorySandbox } from "../../adapters/memory/memory-sandbox.ts";
import { judgeCommand } from "../../domain/bash/judge-command.ts";
import { refuse } from "../../domain/refusal.ts";
import { mayUseScratch } from "../../domain/sandbox/sandbox.ts";
import { sandboxNote } from "../../domain/sandbox/wording.ts";
import { corpus } from "../support/corpus.ts";
import { drain, headless } from "../support/headless.ts";

const none = () => new MemorySandbox(refuse("Install one."));

/** A host that wraps commands, as Pi does. */
function host({ sandbox = new MemorySandbox(), config = {}, isTerminal = false, ...options } = {}) {
  const tasks = [{ name: "Look", prompt: "Look around", readOnly: true }];
  const app = headless({ sandbox, plan: config, user: { tasks }, mode: isTerminal ? "terminal" : "rpc", ...options });
  const { dialogs } = app.ui;
  const admit = (tool, input = {}, traits = undefined) => app.conversation.admitToolCall({ tool, input, traits });
  return {
    ...app,
    dialogs,
    admit,
    bash: (command, traits = undefined) => admit("bash", { command }, traits),
    answer(label) {
      dialogs.chooses = (options) => options.findIndex((option) => option.startsWith(label));
    },
  };
}

function planning(options = {}) {
  const app = host(options);
  app.planMode.enter();
  return app;
}

const kindOf = async (admission) => (await admission)?.kind ?? "allowed";

describe("with a sandbox", () => {
  test("a reader runs as it is, and all else in the sandbox", async () => {
    const app = planning();
    for (const { command } of corpus("bash-commands.jsonl")) {
      expect(await kindOf(app.bash(command))).toBe(judgeCommand(command).allowed ? "allowed" : "sandboxed");
    }
  });

  test("the note names what was discarded", async () => {
    const app = planning();
    app.sandbox.discarded = [{ path: "a\x1b[2J.js", change: "changed" }];
    const call = await app.bash("npm test");
    expect(call.command).toBe("sandboxed npm test");
    expect(await call.finish("")).toContain("the project is as it was: a␛[2J.js (changed).");
  });

  test("nothing is wrapped outside read-only work", async () => {
    expect(await kindOf(host().bash("npm test"))).toBe("allowed");
  });

  test("allowedCommands run outside it", async () => {
    const app = planning({ config: { allowedCommands: ["npm test"] } });
    expect([await kindOf(app.bash("npm test")), await kindOf(app.bash("npm test > log"))]).toEqual([
      "allowed",
      "sandboxed",
    ]);
  });

  test("it is not used when it is off, for another extension's bash, or by a host that only asks yes or no", async () => {
    const call = { tool: "bash", input: { command: "touch x" } };
    expect(await kindOf(planning({ config: { sandbox: false } }).bash("touch x"))).toBe("refused");
    expect(await kindOf(planning().bash("touch x", { isBuiltIn: false }))).toBe("refused");
    expect(await kindOf(planning().conversation.beforeToolCall(call))).toBe("refused");
  });

  test("a call that cannot be wrapped is refused", async () => {
    const app = planning();
    app.sandbox.wrap = () => Promise.reject(new Error("disk full"));
    expect(await app.bash("touch x")).toEqual(refuse(expect.stringContaining("disk full")));
  });

  test("a reader of a scratch file goes where that file is, until the round ends", async () => {
    const app = planning();
    app.sandbox.scratch = ["out.log"];
    expect(await kindOf(app.bash("tail /tmp/out.log"))).toBe("sandboxed");
    expect(await kindOf(app.bash("tail /tmp/pi-bash-1.log"))).toBe("allowed");
    app.planMode.leave();
    app.planMode.enter();
    expect(await kindOf(app.bash("tail /tmp/out.log"))).toBe("allowed");
  });

  test.each([
    ["ls /tmp", true],
    ['cat "$TMPDIR"/out.log', true],
    ["cat /tmp/*.log", true],
    ["cd /tmp && cat out.log", true],
    ["cat src/tmp/out.log ./tmp/out.log /tmpl/out.log", false],
  ])("%s may use the scratch folder: %s", (command, expected) => {
    expect(mayUseScratch(command, ["out.log"])).toBe(expected);
  });

  test("a long list of changes is cut, and keeps the edits", () => {
    const created = Array.from({ length: 30 }, (_, at) => ({ path: `new-${at}`, change: "created" }));
    const note = sandboxNote({ kind: "overlay", discarded: [...created, { path: "a.js", change: "changed" }] }, "");
    expect(note).toMatch(/: a\.js \(changed\), new-0 .* and 21 more\.\]$/);
  });
});

test.each([
  [{}, "Sandbox: bubblewrap. Commands can write"],
  [{ sandbox: none() }, "Sandbox: none. Install one."],
  [{ config: { sandbox: false } }, 'Sandbox: none. "sandbox" is false in /agent/'],
])("/cadence names the sandbox, or why there is none: case %#", async (options, line) => {
  const app = host(options);
  await app.overview.command("");
  expect(app.lastSaid()).toContain(line);
});

describe("the briefing says what will run", () => {
  test.each([
    [{}, /runs any command.*thrown away/],
    [{ sandbox: new MemorySandbox("read-only") }, /runs any command.*read-only there/],
    [{ sandbox: none() }, /Tests, builds, scripts.*are refused/],
    [{ sandbox: none(), isTerminal: true }, /only if the user agrees/],
    [{ config: { allowedCommands: ["make check"] } }, /for real: make check/],
  ])("case %#", async (options, text) => {
    const app = planning(options);
    expect((await app.conversation.briefing()).text).toMatch(text);
  });

  test("in a read-only task, whose scratch files end with it", async () => {
    const briefings = [];
    const app = host({
      script: (_prompt, run) => {
        briefings.push(run.briefing);
        app.sandbox.scratch = ["file"];
        return "Done.";
      },
    });
    await app.tasks.command("Look");
    await drain();
    expect(app.sandbox.scratch).toEqual([]);
    await app.agent.userSends("go on");
    expect(briefings).toEqual([expect.stringMatching(/This task.*is read-only.*runs any command/s), undefined]);
  });
});

describe("without a sandbox", () => {
  const asking = (options = {}) => planning({ sandbox: none(), isTerminal: true, ...options });

  test("a refused test is told what to do instead, and nobody is asked outside the terminal", async () => {
    const { reason } = await planning({ sandbox: none() }).bash("npm test");
    expect(reason).toMatch(/^Plan mode is read-only.*Read the code and its tests instead/);
    expect(reason).not.toMatch(/describe/i);
  });

  test.each([
    ["Run it once", "allowed", 3],
    ["Allow", "allowed", 2],
    ["Always", "allowed", 1],
    ["Do not", "refused", 3],
  ])("the answer %j, over two calls and a later round", async (label, kind, questions) => {
    const app = asking();
    app.answer(label);
    expect(await kindOf(app.bash("npm test 2>&1 | tail"))).toBe(kind);
    expect(await kindOf(app.bash("cd web && CI=1 timeout 60 npm test -- login"))).toBe(kind);
    app.planMode.leave();
    app.planMode.enter();
    expect(await kindOf(app.bash("npm test"))).toBe(kind);
    expect(app.dialogs.asked).toHaveLength(questions);
  });

  test("what is always allowed holds with no one to ask, for that command alone", async () => {
    const app = asking();
    app.answer("Always");
    await app.bash("npm run lint");
    const later = planning({ sandbox: none(), files: Object.fromEntries(app.files.texts) });
    expect(await kindOf(later.bash("npm run lint -- src"))).toBe("allowed");
    for (const other of ["npm run build", "npm run lint -- --fix", "npm run lint; rm a", "npm run lint > log"]) {
      expect(await kindOf(later.bash(other))).toBe("refused");
    }
  });

  test.each([
    ["pytest -q tests/a.py", '"pytest"'],
    ["uv run python -m pytest -x", '"uv run python -m pytest"'],
    ["npx tsc --noEmit -p web", '"npx tsc"'],
    ["go test ./ledger/ && go vet ./...", '"go test" and "go vet"'],
    ["pnpm --filter web test", '"pnpm --filter web test"'],
    ["make test", '"make test"'],
    ["node scripts/count.js src", '"node scripts/count.js"'],
    ["./check.sh", '"./check.sh"'],
    ["python3 - <<'E'\nimport app\nE", undefined],
    ['node -e "run()"', undefined],
  ])("%j is offered as %s", async (command, name) => {
    const app = asking();
    let offered: string[];
    app.dialogs.chooses = (options) => {
      offered = options;
    };
    expect(await kindOf(app.bash(command))).toBe("refused");
    expect(offered[1]).toBe(name ? `Allow ${name} for this round` : "Do not run it");
  });

  test.each([
    "rm -rf dist",
    "git commit -am x",
    "npm install",
    "npm install test",
    "npm run format",
    "make clean",
    "npx eslint --fix .",
    "npx rimraf dist",
    "perl -pi -e s/a/b/ x",
    "bash -c 'rm a'",
    "npm test $(rm a)",
  ])("%j is refused without a question", async (command) => {
    const app = asking();
    expect({ kind: await kindOf(app.bash(command)), asked: app.dialogs.asked }).toEqual({ kind: "refused", asked: [] });
  });

  test("nothing that the policy refuses runs without the user's yes", async () => {
    const app = asking();
    app.answer("Do not");
    const writer = fc.constantFrom(...corpus("bash-commands.jsonl").filter((row) => row.expect === "block"));
    await fc.assert(
      fc.asyncProperty(writer, async ({ command }) => expect(await kindOf(app.bash(command))).toBe("refused")),
      { seed: 1, numRuns: 300 },
    );
  });
});

test.each([
  ["codemode", { isBuiltIn: true }, {}, "allowed"],
  ["codemode", { isBuiltIn: false }, {}, "refused"],
  ["tool_search", { isBuiltIn: true }, { allowedTools: ["read"] }, "allowed"],
  ["ask_user_question", {}, { allowedTools: ["read"] }, "allowed"],
  ["mcp__db__query", { readOnlyHint: true }, {}, "allowed"],
  ["mcp__db__query", {}, {}, "refused"],
  ["mcp__db__query", { readOnlyHint: true }, { blockedTools: ["MCP__db__*"] }, "refused"],
  ["mcp__docs__find", {}, { extraTools: ["mcp__docs__*"] }, "allowed"],
  ["read", {}, { extraTools: ["mcp__docs__*"] }, "allowed"],
  ["anything", {}, { allowedTools: ["*"] }, "allowed"],
  ["write", {}, { allowedTools: ["*"] }, "refused"],
  ["powershell", {}, { allowedTools: ["*"] }, "refused"],
])("the tool %s with %j, under %j: %s", async (tool, traits, config, kind) => {
  expect(await kindOf(planning({ config }).admit(tool, {}, traits))).toBe(kind);
});
