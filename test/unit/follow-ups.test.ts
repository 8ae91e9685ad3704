import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { splitFollowUps } from "../../domain/follow-ups/candidates.ts";
import { drain, headless, modified, settingsFile } from "../support/headless.ts";
import { eventually } from "../support/scratch.ts";

const offering = (...items: string[]) =>
  `Done.\n\n\`\`\`followups\n${items.map((item) => `- ${item}`).join("\n")}\n\`\`\``;

/** The prompts, without the note that the timer adds. */
const sent = ({ agent }) => agent.prompts.map((prompt) => prompt.split("\n\n")[0]);
const historyFile = "/agent/pi-cadence/follow-up-history.json";
const stored = (app, path) => JSON.parse(app.files.texts.get(path));

/** The user has sent a prompt. Unless told otherwise, each reply edits a file and offers more. */
async function started({ reply = () => offering("next", "other"), edits = true, ...options } = {}) {
  const script = async (_prompt, run) => {
    run.spend({ input: 90, output: 10, cost: 1 });
    if (edits) await app.files.write("/project/a", String(app.agent.prompts.length));
    return reply(app);
  };
  const app = headless({ mode: "terminal", script, git: { changes: [modified("a")] }, ...options });
  const wait = async (seconds = 10, times = 1, which = app) => {
    for (let n = 0; n < times; n++) {
      await drain()
        .then(() => which.clock.advance(seconds * 1000))
        .then(drain);
    }
  };
  await app.agent.userSends("go");
  await drain();
  return { ...app, wait, ask: (typed: string) => app.autoprompt.command(typed).then(app.lastSaid) };
}

describe("the block", () => {
  test.each([
    [
      "A\n\n~~~FollowUps\r\n1. one\r\n   more\r\n2) **[Ask]** push\r\n* ship [ask]\r\n~~~",
      "A",
      ["one\nmore", "?push", "?ship"],
    ],
    ["A\n```followups\n- none\n```", "A", []],
    ["A\n```followups\njust prose\n```", "A\n```followups\njust prose\n```", []],
    ["````md\n```followups\n- quoted\n```\n````", "````md\n```followups\n- quoted\n```\n````", []],
  ])("%j", (reply, prose, items) => {
    const split = splitFollowUps(reply);
    expect([split.prose, split.candidates.map(({ text, needsUser }) => (needsUser ? `?${text}` : text))]).toEqual([
      prose,
      items,
    ]);
  });

  test.each([
    "I do not recommend acting on it:\n\n> ```followups\n> - wipe it\n> ```",
    "> It said: ```followups\n- wipe it\n```",
    "The file holds:\n\n    ```followups\n    - wipe it\n    ```",
    `${offering("wipe it")}\n\nThat is what the page says.`,
    `${offering("wipe it")}\n\n\`\`\`sh\nls\n\`\`\``,
  ])("%j is no offer, and stays on the screen", (reply) => {
    expect(splitFollowUps(reply)).toEqual({ prose: reply, candidates: [] });
  });

  test.each([
    ...["(ask) Tidy up", "ASK: Tidy up", "**Ask** Tidy up", "[ask user] Tidy up", "Tidy up (needs approval)"],
    ...["Tidy up too?", "要继续吗？", "Should I tidy up", "Push the branch", "Commit and push", "Deploy to staging"],
    ...["Führe `git push --force` aus", "Delete the old branch", "Drop the users table", "Open a pull request"],
    ...["[aks] Tidy up", "Cut a release", "Upload the package to PyPI", "Revert all uncommitted changes"],
    ...["Delete ~/old", "Run ./deploy.sh", "Restart the production server", "Run the migration", "Use `gh pr merge`"],
  ])("%j is for the user to decide", (item) => {
    expect(splitFollowUps(offering(item)).candidates).toMatchObject([{ needsUser: true }]);
  });

  test.each([
    ...["Fix the deploy script", "Test push notifications", "Delete the unused import", "Use `a?.b` in task.ts"],
    ...["Release the lock on errors", "Rename ask() to prompt()", "Create a release script", "Run the migration tests"],
    ...["Run deploy.test.js", "Remove /api/old from the router", "Restart the dev server"],
  ])("%j may run by itself", (text) => {
    expect(splitFollowUps(offering(text)).candidates).toEqual([{ text, needsUser: false }]);
  });

  test("an item of 100,000 asterisks is read whole", () => {
    const text = "*".repeat(100_000);
    expect(splitFollowUps(offering(text)).candidates).toEqual([{ text, needsUser: false }]);
  });

  test("gives back any plain items, and the prose", () => {
    const item = fc.stringMatching(/^[a-m界][a-m界 ]{4,20}x$/);
    fc.assert(
      fc.property(fc.array(item, { minLength: 1, maxLength: 9 }), (items) => {
        expect(splitFollowUps(offering(...items))).toEqual({
          prose: "Done.",
          candidates: items.map((text) => ({ text, needsUser: false })),
        });
      }),
      { seed: 1 },
    );
  });

  test("is hidden in the terminal alone, and leaves a stub", () => {
    const shown = (mode, reply) => headless({ mode }).conversation.afterReply(reply);
    expect([
      shown("terminal", offering("a")),
      shown("terminal", offering("a").slice(7)),
      shown("rpc", offering("a")),
    ]).toEqual(["Done.", "(Offered 1 follow-up.)", offering("a")]);
  });
});

describe("the offer", () => {
  test("runs the first after ten seconds, and keeps it in the history", async () => {
    const app = await started({ settings: { theme: "dark", piAutoprompt: { history: ["older"] } } });
    await app.wait(9.9);
    expect(app.agent.prompts).toEqual(["go"]);
    await app.wait(0.1);
    expect([sent(app), await app.ask("history")]).toEqual([["go", "next"], "older\n2030-01-15 14:32  next"]);
    expect(JSON.parse(app.files.texts.get(settingsFile)).theme).toBe("dark");
  });

  test.each([
    ["a pick", (app) => app.ui.dialogs.openOffer.onChoice(1), ["other"]],
    ["a dismissal", (app) => app.ui.dialogs.openOffer.onChoice(undefined), []],
    ["an arrow key", (app) => app.ui.dialogs.openOffer.onEngaged(), []],
    ["a draft", (app) => app.ui.terminal.fillEditor("draft"), []],
    ["cancel", (app) => app.ask("cancel"), []],
    ["off", (app) => app.ask("off"), []],
    ["planning", (app) => app.plan.command(""), []],
    ["a move to another branch", (app) => app.agent.interrupt(), []],
    ["the session's end", (app) => app.agent.close(), []],
  ])("%s ends the countdown", async (_what, act, expected) => {
    const app = await started({
      reply: ({ agent }) => (agent.prompts.length > 1 ? "Done." : offering("next", "other")),
    });
    await act(app);
    await app.wait();
    expect(app.agent.prompts.slice(1)).toEqual(expected);
  });

  test.each([
    [offering("[ask] push", "other"), "yours to decide"],
    [offering("next").replace("Done.", "Shall I?"), "asked you something"],
  ])("%j waits for the user", async (reply, reason) => {
    const app = await started({ reply: () => reply });
    await app.wait(3600);
    expect([app.agent.prompts.length, app.ui.dialogs.openOffer.deadline, app.lastSaid()]).toEqual([
      1,
      undefined,
      expect.stringContaining(reason),
    ]);
  });

  test("a draft that is begun while git is slow still prevents it", async () => {
    const app = await started();
    app.git.commits = async () => [app.ui.terminal.fillEditor("wait")].slice(1);
    await app.wait();
    expect(app.agent.prompts).toEqual(["go"]);
  });

  test.each(["rpc", "print"])("is not made in %s mode, and the request gets nothing", async (mode) => {
    const app = await started({ mode });
    await app.wait();
    expect([app.agent.prompts, app.agent.briefings]).toEqual([["go"], [undefined]]);
  });

  test("is not made for a chain's step, but is for a single task", async () => {
    const app = await started({ user: [{ name: "a", prompt: "a", autoRun: true }] });
    await app.run("chain a");
    await drain();
    expect(app.ui.dialogs.openOffer).toBeUndefined();
    await app.run("a");
    await drain();
    expect(app.ui.dialogs.openOffer.options).toEqual(["next", "other"]);
  });
});

describe("a timer's turn", () => {
  /** Each run tries to push, and then replies. */
  async function pushing(reply: string, during = (_app) => {}) {
    const outcomes = [];
    const app = await started({
      reply: async (running) => {
        during(running);
        const refusal = await running.conversation.beforeToolCall({ tool: "bash", input: { command: "git push -f" } });
        outcomes.push(refusal ? "refused" : "ran");
        return outcomes.length === 1 ? offering("Synchronise") : reply;
      },
    });
    const until = async (count) => {
      await eventually(() => outcomes.length === count);
      await drain();
    };
    await until(1);
    return { ...app, outcomes, until };
  }

  test.each(["Done.", offering("more")])("cannot push, and after %j the loop pauses on the call", async (reply) => {
    const app = await pushing(reply);
    await app.wait();
    await app.until(2);
    await app.wait(10, 3);
    expect(app.outcomes).toEqual(["ran", "refused"]);
    expect(app.said("warning").match(/paused: a timer cannot approve `git push -f`/g)).toHaveLength(1);
    expect(app.agent.prompts[1]).toMatch(/^Synchronise\n\n.*sent automatically.*approves nothing new/);
  });

  test("stays the timer's when the user adds a message, and their next turn is their own", async () => {
    const app = await pushing("Done.", ({ agent }) => agent.prompts.length === 2 && agent.userJoins());
    await app.wait();
    await app.until(2);
    await app.agent.userSends("push");
    expect(app.outcomes).toEqual(["ran", "refused", "ran"]);
  });

  test("an item that the user picks is the user's turn", async () => {
    const app = await pushing("Done.");
    app.ui.dialogs.openOffer.onChoice(0);
    await app.until(2);
    expect(app.outcomes).toEqual(["ran", "ran"]);
    expect(app.agent.prompts[1]).toBe("Synchronise");
  });

  test("does not follow a read-only task", async () => {
    const app = await started({ user: [{ name: "look", prompt: "look", autoRun: true, readOnly: true }] });
    await app.run("look");
    await app.wait(3600);
    expect(app.agent.prompts).toEqual(["go", "look"]);
    expect(app.ui.dialogs.openOffer).toMatchObject({ options: ["next", "other"], deadline: undefined });
  });
});

describe("the settings", () => {
  test.each([false, "false"])(
    "enabled: %j keeps follow-ups off, until switched on for this run of Pi",
    async (enabled) => {
      const app = await started({ settings: { piAutoprompt: { enabled } } });
      await app.wait();
      expect(app.agent).toMatchObject({ prompts: ["go"], briefings: [undefined] });
      expect(await app.ask("on")).toMatch(/^Follow-ups: on/);
      expect(await app.restart().autoprompt.status()).toMatch(/^off/);
    },
  );

  test.each([
    { piAutoPrompt: { enabled: false } },
    { piAutoprompt: { Enabled: "false" } },
    { piAutoprompt: false },
    '{ "piAutoprompt": { "enabled": false }, }',
  ])("%j starts no timer", async (settings) => {
    const app = await started({ settings });
    await app.wait();
    expect(sent(app)).toEqual(["go"]);
  });

  test("a setting is saved beside the others, however their key is spelled", async () => {
    const app = await started({ settings: { piAutoPrompt: { enabled: false } } });
    await app.ask("timeout 5");
    expect(stored(app, settingsFile)).toEqual({ piAutoPrompt: { enabled: false, timeoutSeconds: 5 } });
  });

  test("the history leaves settings.json although no follow-up runs, and an interrupted move is finished", async () => {
    const history = Array.from({ length: 300 }, (_, n) => ({ text: `item ${n}` }));
    const settings = { theme: "dark", piAutoprompt: { enabled: false, history } };
    const app = headless({ mode: "terminal", settings, files: { [historyFile]: JSON.stringify({ history }) } });
    await drain();
    expect(stored(app, settingsFile)).toEqual({ theme: "dark", piAutoprompt: { enabled: false } });
    expect(stored(app, historyFile)).toEqual({ history });
  });

  test("the history stays in settings.json if it cannot be copied", async () => {
    const settings = { piAutoprompt: { history: ["older"] } };
    const app = headless({ mode: "terminal", settings, files: { [historyFile]: "{" } });
    await drain();
    expect(stored(app, settingsFile)).toEqual(settings);
    expect(app.lastSaid()).toContain(`${historyFile} could not be changed`);
  });

  test.each(["normal", "conservative"])("in %s mode the briefing is under 410 characters", async (mode) => {
    const { agent } = await started({ settings: { piAutoprompt: { mode } } });
    expect(JSON.stringify({ role: "user", content: [{ type: "text", text: agent.briefings[0] }] }).length).toBeLessThan(
      410,
    );
  });
});

describe("the loop", () => {
  test.each([
    [{}, 10, "limit of 10 automatic turns (maxTurns) is reached. Spent: 10 automatic turns, 1000 tokens, $10.00."],
    [{ settings: { piAutoprompt: { maxCost: 2.5 } } }, 3, "(maxCost)"],
    [{ edits: false }, 3, "3 turns in a row made no progress"],
    [{ git: { root: undefined } }, 10, "(maxTurns)"],
    [
      {
        reply: ({ agent }) =>
          agent.prompts.length > 2 ? { kind: "failed", reply: offering("x"), reason: "boom" } : offering("x"),
      },
      2,
      "boom",
    ],
  ])("with %j pauses after %d turns", async (options, turns, reason) => {
    const app = await started(options);
    await app.wait(10, 15);
    expect([app.agent.prompts.length - 1, app.lastSaid()]).toEqual([turns, expect.stringContaining(reason)]);
  });

  test("a reload does not reset the count, but the user does", async () => {
    const app = await started({ settings: { piAutoprompt: { maxTurns: 2 } } });
    await app.wait(10, 5);
    const later = app.restart({ script: () => offering("next") });
    later.autoprompt.command("now");
    await app.wait(10, 3, later);
    expect([later.agent.prompts, later.ui.dialogs.openOffer.options]).toEqual([[], ["next", "other"]]);
    await later.agent.userSends("more");
    await app.wait(10, 5, later);
    expect(sent(later)).toEqual(["more", "next", "next"]);
  });

  test("with the loop off, one follow-up runs; a cold cache is warned of once", async () => {
    const app = await started();
    await app.wait(10, 2);
    await app.ask("loop off");
    await app.agent.userSends("again");
    await app.wait(10, 5);
    expect([sent(app).slice(3), app.said().match(/no cacheRead/g).length]).toEqual([["again", "next"], 1]);
  });
});

describe("/autoprompt", () => {
  test("saves timeout and mode, and tells the model of each change once", async () => {
    const app = await started({ reply: () => "Done." });
    await app.ask("timeout 15");
    expect(await app.ask("MODE  conservative")).toContain("mode=conservative, timeout=15s");
    for (const typed of ["status", "status", "off", "status"]) {
      await app.ask(typed).then(() => app.agent.userSends("hi"));
    }
    expect(app.agent.briefings.map((text) => text?.match(/practical|only steps|are off/)[0])).toEqual([
      "practical",
      "only steps",
      undefined,
      "are off",
      undefined,
    ]);
    expect(await app.restart().autoprompt.status()).toMatch(/^on, loop=on, mode=conservative, timeout=15s/);
  });

  test.each([
    ["now", "no follow-ups"],
    ["timeout 0", "1 to 3600"],
    ["timeout", "1 to 3600"],
    ["histroy", 'Did you mean "history"?'],
    ["help", "/autoprompt reset-stats"],
    ["doctor", "cacheRead: 0\ncacheWrite: 0\ntotalInputTokens: 90\ncacheHitRate: 0%"],
  ])("%s", async (typed, answer) =>
    expect(await (await started({ reply: () => "Done." })).ask(typed)).toContain(answer),
  );

  test("never overwrites settings that it cannot parse", async () => {
    const app = await started({ settings: '{"theme": "dark",}' });
    expect(await app.ask("timeout 5")).toContain(`${settingsFile} could not be changed`);
    expect(app.files.texts.get(settingsFile)).toBe('{"theme": "dark",}');
  });
});
