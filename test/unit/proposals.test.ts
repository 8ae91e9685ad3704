import { describe, expect, test } from "@jest/globals";
import { ManualClock } from "../../adapters/memory/manual-clock.ts";
import { MemoryGit } from "../../adapters/memory/memory-git.ts";
import { CommitLog } from "../../application/tasks/commit-log.ts";
import { drain, headless } from "../support/headless.ts";
import { planBlock, someCommits } from "../support/samples.ts";

const reply = `Findings.\n\n${planBlock}`;

function withReplies(replies: unknown[], options = {}) {
  const offers = [];
  const app = headless({ mode: "terminal", script: () => replies.shift() ?? "Done.", ...options });
  const picks = (pick = () => undefined) => {
    if (app.ui.terminal) {
      app.ui.terminal.pickItems = async (offered) => offers.push(offered) && pick(offered.proposal.tiers);
    }
  };
  picks();
  return { ...app, offers, picks };
}
const lastItem = (tiers) => [{ tier: tiers[1], item: tiers[1].items[0], note: "gently" }];

describe("a Plan task", () => {
  test("asks for the block, and sends exactly the chosen items, as todos, in a turn that may write", async () => {
    const mayWrite = [];
    const script = async (_prompt, run) => (mayWrite.push(!(await run.permit("write", {}))) === 1 ? reply : "Shall I?");
    const app = withReplies([], { script });
    app.picks(lastItem);
    await app.run("cleanup");
    const [todo] = app.openTodos();
    expect([app.agent.prompts[0].includes("```plan"), mayWrite, app.openTodos().length]).toEqual([
      true,
      [false, true],
      1,
    ]);
    expect(app.agent.prompts[1]).toContain(
      `1. [P1, todo ${todo.id}] Drop the flag\n   In config.ts\n   Note from the user: gently\n\n`,
    );
    expect(app.agent.prompts[1]).not.toContain("null");
  });

  test("has the chosen items checked by the project's tests", async () => {
    const files = { "/project/package.json": '{ "scripts": { "test": "jest" } }' };
    const script = async (prompt) => {
      const [, id] = /todo (\w{8})\]/.exec(prompt) ?? [];
      return id ? app.todos.call({ action: "complete", id }).then(() => "Done.") : reply;
    };
    const app = withReplies([], { files, script, shell: () => ({ code: 0, output: "" }) });
    app.picks(lastItem);
    await app.run("cleanup");
    expect(app.jobs.result("items")).toMatchObject({ status: "done", check: { command: "npm test" } });
  });

  test("can be opened again after Esc, a compaction and a restart", async () => {
    const app = withReplies([reply]);
    await app.run("cleanup");
    app.session.compact();
    const later = app.restart({ mode: "print" });
    await later.run("replan");
    expect(later.lastSaid()).toMatch(
      /^Plan proposal — Cleanup\nThree things\nP0 — Critical\n {2}1\. Fix the null[\s\S]*3\. Drop the flag\nReply with/,
    );
  });

  test.each([
    ["one nudge", {}, ["Prose.", reply], 2, 1, "Nothing was sent"],
    ["a second miss", {}, ["Prose.", "```plan\nnot json\n```"], 2, 0, "not a JSON object"],
    ["planNudge off", { user: { planNudge: false } }, ["Prose."], 1, 0, "no plan block"],
    ["print mode", { mode: "print" }, ["Prose."], 1, 0, "no plan block"],
    ["nothing to do", {}, ['```plan\n{"summary":"All clean","tiers":[]}\n```'], 1, 0, "All clean"],
    ["the questionnaire off", { user: { questionnaire: false } }, [reply], 1, 0, "Cleanup completed"],
  ])("%s", async (_case, options, replies, prompts, offers, said) => {
    const app = withReplies(replies, options);
    await app.run("cleanup");
    await drain();
    expect([app.agent.prompts.length, app.offers.length, app.lastSaid()]).toEqual([
      prompts,
      offers,
      expect.stringContaining(said),
    ]);
  });

  test("gets no questionnaire in a chain", async () => {
    const app = withReplies([reply]);
    await app.run("chain cleanup");
    await drain();
    expect(app.offers).toEqual([]);
  });

  test("that was aborted gets its questionnaire after a later continue", async () => {
    const app = withReplies([{ kind: "aborted", reply: "" }, `${reply}\n\nThat is all.`], { user: { anyPlan: false } });
    await app.run("cleanup");
    await app.agent.userSends("continue");
    await drain();
    expect(app.offers).toMatchObject([{ task: "Cleanup" }]);
  });

  test.each([
    ["continue", 3, 1, "Nothing was sent"],
    ["what time is it", 2, 0, "has no questionnaire"],
  ])("that was aborted, then answered without a block after %j", async (typed, prompts, offers, said) => {
    const app = withReplies([{ kind: "aborted", reply: "" }, "Prose.", reply]);
    await app.run("cleanup");
    await app.agent.userSends(typed);
    await drain();
    expect([app.agent.prompts.length, app.offers.length, app.lastSaid()]).toEqual([
      prompts,
      offers,
      expect.stringContaining(said),
    ]);
  });

  test("keeps its proposal through the repair of its check", async () => {
    const results = [1, 0];
    const app = withReplies([reply], {
      user: [{ name: "a", prompt: "a", category: "Plan", check: "x" }],
      shell: () => ({ code: results.shift(), output: "" }),
    });
    await app.run("a");
    expect([app.agent.prompts.length, app.offers.length]).toEqual([2, 1]);
  });

  test.each([
    [true, "idle", 2],
    [false, "planning", 1],
  ])("while planning asks to leave plan mode (%s)", async (leaves, phase, prompts) => {
    const app = withReplies([reply, "Shall I?"]);
    app.picks(lastItem);
    app.ui.dialogs.confirms = () => leaves;
    await app.plan.command("");
    await app.run("cleanup");
    expect([app.planMode.state.phase, app.agent.prompts.length]).toEqual([phase, prompts]);
  });
});

test.each([
  [{}, reply, "Findings.", 1],
  [{}, `${reply}\n\n\`\`\`followups\n- more\n\`\`\``, "Findings.", 1],
  [{}, planBlock, "(Proposed 3 items.)", 1],
  [{}, reply.replace("```plan", "```json"), reply.replace("```plan", "```json"), 0],
  [{ hidePlan: false }, reply, reply, 1],
  [{ anyPlan: false }, reply, reply, 0],
  [{}, `${reply}\n\nThat was an example.`, `${reply}\n\nThat was an example.`, 0],
  [{}, reply.slice(0, -40), reply.slice(0, -40), 1],
])("with %j, the ordinary reply %# is shown and offered as it should be", async (user, text, expected, offers) => {
  let shown: string;
  const script = () => {
    shown = app.conversation.afterReply(text);
    return text;
  };
  const app = withReplies([], { user, script });
  await app.agent.userSends("look");
  await drain();
  expect([shown, app.offers.length, app.ui.dialogs.openOffer]).toEqual([expected, offers, undefined]);
});

describe("commits", () => {
  const git = { commits: someCommits(3) };

  test("the picker offers Plan tasks for commits, and the block is appended or filled in", async () => {
    const app = withReplies([], { git, user: { questionnaire: false } });
    app.ui.terminal.pickCommits = async () => git.commits.slice(1);
    app.ui.dialogs.chooses = (options) => {
      expect(options.map((option) => option.split(":")[0])).toEqual([
        "Cleanup",
        "Security",
        "Performance",
        "Review commits",
      ]);
      return 1;
    };
    await app.run("browse commits");
    await app.run("review commits");
    const block = `1. Change 1\n   commit ${git.commits[1].hash}\n   by Author 1 on 2030-01-15\n2. Change 2`;
    expect(app.agent.prompts).toEqual([
      expect.stringMatching(/^Audit/),
      expect.stringContaining(`Review these commits:\n\n${block}`),
    ]);
    expect(app.agent.prompts[0]).toContain(`Selected commits:\n${block}`);
  });

  test("outside the terminal, the first task whose guards hold runs on the latest commit", async () => {
    const plan = (name, fields) => ({ name, prompt: name, category: "Plan", questionnaire: false, ...fields });
    const user = [
      plan("dirty", { requireDirty: true }),
      plan("whole", { notForCommits: true }),
      plan("fits"),
      { name: "go", prompt: "", autoRun: true, browser: "commits" },
    ];
    const app = headless({ git, user });
    await app.run("go");
    expect(app.agent.prompts).toEqual([
      expect.stringMatching(/^fits\n\nSelected commits:\n1\. Change 0\n[^\n]+\n[^\n]+$/),
    ]);
  });

  test("an empty repository gets a message", async () => {
    const app = headless({ mode: "terminal" });
    expect([await app.run("browse commits"), app.lastSaid()]).toEqual([
      "failed",
      expect.stringContaining("no commits"),
    ]);
  });

  test("the first page reads little, and the filter searches everything by subject, author and hash", async () => {
    const commits = someCommits(5000);
    const history = new MemoryGit({ commits });
    const read = history.commits.bind(history);
    let asked = 0;
    history.commits = (range) => {
      asked += range.count;
      return read(range);
    };
    const log = new CommitLog(history, new ManualClock());
    const pagesOf = async (filter: string, index = 0) => {
      const pages = [];
      const stop = log.watch(filter, index, (page) => pages.push(page));
      await drain().then(stop);
      return pages;
    };
    expect([(await pagesOf("")).at(-1), asked < 50]).toMatchObject([
      { commits: commits.slice(0, 20), hasMore: true },
      true,
    ]);
    expect((await pagesOf(commits[3].hash))[0]).toMatchObject({ commits: [commits[3]], isSearching: true });
    for (const filter of ["CHANGE 4999", commits[4999].hash.slice(0, 12), "author 4999"]) {
      expect((await pagesOf(filter)).at(-1)).toEqual({ commits: [commits[4999]], hasMore: false, isSearching: false });
    }
    expect(await pagesOf("", 249)).toMatchObject([{ commits: commits.slice(-20), hasMore: false }]);
  });
});
