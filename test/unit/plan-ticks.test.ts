import { describe, expect, test } from "@jest/globals";
import { MemorySessionStore } from "../../composition/testing.ts";
import { drain, modified } from "../support/headless.ts";
import { acting, fail, pass } from "../support/jobs.ts";
import { eventually } from "../support/scratch.ts";

const path = "/project/plan.md";
const plan = "# Shop\r\n\r\n- [ ] a\r\n  Check: `test a`\r\n- [ ] b\t\r\n  Check: `test b`\r\n- [ ] c\r\n";
const working = (hands) => hands.allSteps();
const oneStep = (hands) => hands.step().then(() => "Go on?");
const start = (runs, options = {}) => acting(runs, { ...options, files: { [path]: plan, ...options.files } });
const ticked = (app) => [...app.files.texts.get(path).matchAll(/\[x\] (\w+)/g)].map(([, title]) => title).join("");
const tick = (app, title) =>
  app.files.texts.set(path, app.files.texts.get(path).replace(`[ ] ${title}`, `[x] ${title}`));
const closers = (app) => [...app.todos.list.byId.values()].map(({ closedBy }) => closedBy);
const newSession = (app, changes = {}) => app.restart({ session: new MemorySessionStore("new"), ...changes });
const failing = (command) => ({ shell: (script) => (script === command ? fail : pass) });

describe("progress", () => {
  test("and the check are written in place, with no backup, no briefing and no change to the project", async () => {
    const app = start([(hands) => hands.step()]);
    expect(await app.planit("build", 'plan.md --check "make"')).toBe("done");
    expect(app.files.texts.get(path)).toBe(plan.replaceAll("[ ]", "[x]").replace("- ", "Check: `make`\r\n\r\n- "));
    expect([...app.files.texts.keys()].filter((name) => name.includes(".bak"))).toEqual([]);
    expect(app.agent.briefings.slice(1)).toEqual([undefined, undefined]);
    expect((await app.jobs.changes()).files.map((file) => file.path)).toEqual(["a.txt", "b.txt", "c.txt"]);
  });

  test("does not satisfy requireDirty, as an edit of the plan does", async () => {
    const app = start([oneStep], { user: [{ name: "t", prompt: "p", requireDirty: true }] });
    await app.planit("build", "plan.md");
    app.git.changes = async () => [modified("plan.md")];
    expect([await app.run("t"), app.lastSaid()]).toEqual(["failed", expect.stringContaining("is blocked")]);
    app.files.texts.set(path, `${plan}A note.`);
    await app.run("t");
    expect(app.agent.prompts.at(-1)).toBe("p");
  });

  test("is written by the clock while steps end in quick succession", async () => {
    const seen = [];
    const app = start([
      async (hands) => {
        for (const wait of [0, 0, 500]) {
          await (wait ? app.clock.advance(wait) : hands.step());
          await drain();
          seen.push(ticked(app));
        }
        await hands.step();
      },
    ]);
    await app.planit("build", "plan.md");
    expect([...seen, ticked(app)]).toEqual(["a", "a", "ab", "abc"]);
  });

  test("does not overwrite an edit that is made at the same moment", async () => {
    const app = start([oneStep]);
    const update = app.files.update.bind(app.files);
    app.files.update = (name, edit) => {
      app.files.update = update;
      app.files.texts.set(path, `${plan}\r\nA note.\r\n`);
      return update(name, edit);
    };
    await app.planit("build", "plan.md");
    expect(app.files.texts.get(path)).toBe(`${plan.replace("[ ]", "[x]")}\r\nA note.\r\n`);
  });

  test("that cannot be written is said once, and the build goes on", async () => {
    const app = start([working]);
    app.files.update = () => Promise.reject(new Error("read-only"));
    expect(await app.planit("build", "plan.md")).toBe("done");
    expect(app.said("warning").match(/cannot be written/g)).toHaveLength(1);
  });

  test("puts a finished plan last in the picker", async () => {
    const app = start([oneStep, working], { files: { "/project/done.md": "# Done\n- [ ] z\n" }, mode: "rpc" });
    let offered: string[];
    await app.planit("build", "plan.md auto");
    await app.planit("build", "done.md auto");
    app.ui.dialogs.chooses = (options) => {
      offered = options;
    };
    await app.planit("resume");
    expect(offered).toEqual(["Shop · 1/3 (plan.md)", "Done · 1/1 (done.md)"]);
  });

  test("carries a new session on, with the check", async () => {
    const first = start([oneStep, working]);
    await first.planit("build", 'plan.md --check "make"');
    const app = newSession(first);
    await app.plan.mentionUnfinished();
    expect(app.lastSaid()).toBe("Unfinished build: Shop (1/3). /planit:resume opens it.");
    await app.planit("resume");
    expect(app.lastSaid()).toContain("1. Shop · 1/3 (plan.md)");
    await app.planit("build", "plan.md");
    expect(app.commands.scripts).toEqual(["test b", "make"]);
    const last = newSession(app);
    await last.plan.mentionUnfinished();
    expect(last.said()).toBe("");
  });

  test.each([
    [pass, true],
    [fail, false],
  ])("names the project's own tests only if they passed at the start: %j", async (exit, isWritten) => {
    const files = { "/project/package.json": '{"scripts": {"test": "jest"}}' };
    const app = start([() => "Which?"], { files, shell: () => exit });
    await app.planit("build", "plan.md");
    expect(app.files.texts.get(path).includes("Check: `npm test`")).toBe(isWritten);
  });

  test("follows the branch, and a rewind", async () => {
    const app = start([oneStep]);
    await app.planit("resume", "plan.md");
    const beforeBuild = app.session.bookmark();
    await app.planit("build");
    const afterOne = app.session.bookmark();
    await app.planit("build");
    const afterTwo = app.session.bookmark();
    const seen = [];
    for (const move of [
      afterOne,
      beforeBuild,
      afterTwo,
      () => app.jobs.rewind(1, true),
      () => app.jobs.undoRewind(true),
    ]) {
      await move();
      await drain().then(app.finished);
      seen.push(ticked(app));
    }
    expect(seen).toEqual(["a", "", "ab", "a", "ab"]);
  });
});

describe("a tick by someone else", () => {
  const ticksAndStops = (title) => (hands) => tick(hands.app, title) && "Go on?";

  test.each([
    ["a command", (app) => app.planit("build")],
    ["a message", (app) => app.say("yes")],
  ])("is the user's between runs, and needs no check when %s follows", async (_what, goOn) => {
    const first = start([oneStep, working], failing("test b"));
    await first.planit("build", "plan.md");
    const app = first.restart();
    tick(app, "b");
    await goOn(app);
    expect([closers(app), app.commands.scripts, ticked(app)]).toEqual([["model", "user", "model"], [], "abc"]);
  });

  test("is the model's during a run, and counts only if the step's check passes", async () => {
    const app = start([(hands) => tick(hands.app, "a") && ticksAndStops("b")(hands)], failing("test b"));
    await app.planit("build", "plan.md");
    expect([closers(app), app.commands.scripts, ticked(app)]).toEqual([
      ["model", undefined, undefined],
      ["test a", "test b"],
      "a",
    ]);
  });

  test("is checked in a build that the user drives, too", async () => {
    const app = start([ticksAndStops("a")], failing("test a"));
    await app.planit("build", "plan.md manual");
    await app.say("do a");
    expect([app.commands.scripts, ticked(app)]).toEqual([["test a"], ""]);
  });

  test.each([
    ["the same session", (app) => app.restart()],
    ["a new session", newSession],
  ])("does not pass for the user's after a crash, in %s", async (_where, reopen) => {
    const first = start([(hands) => tick(hands.app, "a") && new Promise(() => {}), () => "Which?"], failing("test a"));
    first.planit("build", "plan.md");
    await eventually(() => ticked(first) === "a");
    const app = reopen(first);
    await app.planit("build", "plan.md");
    expect([app.commands.scripts, ticked(app), app.openTodos().length]).toEqual([["test a"], "", 3]);
  });
});

describe("a plan that the model overwrites", () => {
  const overwrites = async (hands) => {
    await hands.step();
    await hands.write("plan.md", "# Shop\n\n- [x] a\n- [ ] something easier\n");
  };

  test("pauses with the change, and going on asks for approval of it", async () => {
    const app = start([overwrites, working], { mode: "rpc" });
    await app.planit("build", "plan.md auto");
    expect(app.lastSaid()).toMatch(/steps were edited[\s\S]*\n-- \[ \] c\n\+- \[ \] something easier/);
    app.ui.dialogs.confirms = () => false;
    await app.jobs.go();
    expect([app.ui.dialogs.asked.at(-1), app.agent.prompts.length]).toEqual([
      expect.stringContaining("+- [ ] something easier"),
      1,
    ]);
  });

  test.each([
    ["this session", (app) => app],
    ["a new one", newSession],
  ])("comes back with /planit:undo in %s", async (_where, reopen) => {
    const first = start([overwrites], { mode: "rpc" });
    await first.planit("build", "plan.md auto");
    const app = reopen(first);
    await app.planit("resume", "plan.md");
    await app.planit("undo");
    expect(app.ui.dialogs.asked.at(-1)).toMatch(/^Bring back the approved plan\? .*no code/);
    expect(app.files.texts.get(path)).toBe(plan.replace("[ ]", "[x]"));
  });

  test("cannot drop the build's check", async () => {
    const files = { [path]: "# Shop\n\nCheck: `make`\n\n- [ ] a\n" };
    const app = start([(hands) => hands.write("plan.md", "# Shop\n\n- [ ] a\n").then(() => "Go on?"), working], {
      files,
    });
    await app.planit("build", "plan.md");
    await app.planit("build");
    expect(app.commands.scripts).toEqual(["make"]);
  });
});

describe("a tick in a session that is not building the plan", () => {
  /** Step a is done. In a second session the model then does `act` in an ordinary turn. */
  async function afterOrdinaryTurn(act) {
    const builder = start([oneStep, act, working], failing("test b"));
    await builder.planit("build", "plan.md");
    const other = newSession(builder);
    const turn = other.say("tidy up");
    return { builder, other, turn };
  }
  /** The model's first call comes a request after the run has started. */
  const ticksB = (hands) => drain().then(() => tick(hands.app, "b") && "Tidied.");

  test.each([
    ["that session", ({ other }) => other],
    ["a third session", ({ other }) => newSession(other)],
    ["the first session, reopened", ({ builder, other }) => other.restart({ session: builder.session.copy() })],
    [
      "the first session, still open",
      ({ builder, other }) => {
        for (const [name, text] of other.files.texts) builder.files.texts.set(name, text);
        return builder;
      },
    ],
  ])("has to pass its check if the model made it, when the build goes on in %s", async (_where, reopen) => {
    const sessions = await afterOrdinaryTurn(ticksB);
    await sessions.turn;
    const app = reopen(sessions);
    await app.planit("build", "plan.md");
    expect(app.commands.scripts).toContain("test b");
    expect(app.jobs.result().status).toBe("failed");
    expect(ticked(app)).toBe("a");
    expect(app.said("warning")).toContain("outside the build");
  });

  test("has to pass its check if that turn was killed", async () => {
    const { other } = await afterOrdinaryTurn((hands) => ticksB(hands).then(() => new Promise(() => {})));
    await eventually(() => ticked(other) === "ab");
    const app = newSession(other);
    await app.planit("build", "plan.md");
    expect(app.jobs.result().status).toBe("failed");
  });

  test.each([
    ["before", (app) => app.say("and again")],
    ["after", () => undefined],
  ])("needs no check if the user made it %s such a turn, and the build says so", async (_when, laterTurn) => {
    const builder = start([oneStep, (hands) => hands.prompt.startsWith("Build") && working(hands)], failing("test b"));
    await builder.planit("build", "plan.md");
    const other = newSession(builder);
    await other.say("tidy up");
    tick(other, "b");
    await laterTurn(other);
    const app = newSession(other);
    await app.planit("build", "plan.md");
    expect([app.commands.scripts, ticked(app)]).toEqual([[], "abc"]);
    expect(app.said()).toContain("Ticked, so taken as done without running their checks: a; b");
  });
});
