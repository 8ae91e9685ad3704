import { describe, expect, test } from "@jest/globals";
import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { notification } from "../../adapters/pi/alert.ts";
import { ChangesView } from "../../adapters/pi/views/changes-view.ts";
import { PlanReviewView } from "../../adapters/pi/views/plan-review.ts";
import { QuestionsView } from "../../adapters/pi/views/questions-view.ts";
import { ResultReview } from "../../adapters/pi/views/result-review.ts";
import { ask } from "../../application/shared/ask.ts";
import { keys } from "../support/keys.ts";
import { mount } from "../support/view.ts";

const options = { commit: false, review: false, freshSteps: false, waitsForLimits: true };
const plan = {
  title: "Login",
  text: "# Login\r\n\r\nUse **sessions**.\r\n\r\n1. Add the form\r\n2. 添加测试\r\n",
  steps: [
    { text: "Add the form", isTicked: true, line: 5 },
    { text: "添加测试", isTicked: false, check: "npm test -- *login*", line: 6 },
  ],
  check: "npm test",
  openQuestions: ["Which store?"],
  diff: "-Use tokens.\n+Use **sessions**.",
  canBuildFresh: true,
  options,
  comments: [],
};
const review = (changes = {}) => mount((screen) => new PlanReviewView(screen, { ...plan, ...changes }));
const changes = (files) => mount((screen) => new ChangesView(screen, "Step 1", files));
const file = (path, patch) => ({ path, status: "modified", added: 1, removed: 0, patch });

describe("the plan review", () => {
  test("shows the checks first, then questions, changes and the rendered plan", () => {
    expect(review().text()).toMatch(
      /Login 2 steps, 2 checks, 1 open question, changed[\s\S]*\$ npm test\n ✓ 1\. Add the form\n ○ 2\. 添加测试\n +\$ npm test -- \*login\*[\s\S]*Which store[\s\S]*-Use tokens[\s\S]*\n Use sessions\./,
    );
  });

  test.each([
    [keys.enter, "build"],
    ["f", "build-fresh"],
    ["h", "drive"],
    ["e", "edit"],
    [keys.escape, "keep-planning"],
  ])("%j is %s, with all that was set", (key, kind) => {
    const view = review();
    view.press("1", "4", "k", keys.ctrlU, ..."make", keys.enter, "n", ..."慢慢来", keys.enter, key);
    expect(view.result()).toEqual({
      kind,
      check: "make",
      note: "慢慢来",
      options: { ...options, commit: true, waitsForLimits: false },
      comments: [],
    });
  });

  test("offers no fresh session or revision where there can be none", () => {
    const view = review({ canBuildFresh: false });
    view.press("f", "s");
    expect(view.isOpen()).toBe(true);
    expect(view.text()).not.toMatch(/build fresh|send/);
  });

  test("an emptied check is none, and one of several lines stays as it is unless edited", () => {
    const emptied = review();
    emptied.press("k", keys.ctrlU, keys.enter);
    expect(emptied.text()).toContain("No final check");
    const kept = review({ check: "make\nmake test" });
    kept.press("k", keys.enter, keys.enter);
    expect(kept.result().check).toBe("make\nmake test");
  });

  test("takes comments on a step and on a line, and sends them in the plan's order", () => {
    const view = review();
    view.press("c", keys.down, keys.enter, ..."先写", keys.enter, ..."sessions", keys.enter, ..."Why?", keys.enter);
    view.press(keys.escape);
    expect(view.text()).toContain("s send 2 comments");
    view.press("s");
    expect(view.result()).toMatchObject({
      kind: "revise",
      comments: [
        { line: 3, quote: "Use **sessions**.", text: "Why?" },
        { line: 6, quote: "2. 添加测试", text: "先写" },
      ],
    });
  });

  test("a comment on a line that has since changed is kept, and can be removed", () => {
    const comments = [{ line: 3, quote: "Use tokens.", text: "No" }];
    const view = review({ comments });
    expect(view.text()).toContain("Line 3: Use tokens.\n   ✎ No");
    view.press("c", ..."tokens", keys.enter, keys.ctrlU, keys.enter, keys.escape, keys.enter);
    expect(view.result().comments).toEqual([]);
  });

  test("at 20 columns a long command is whole, and the menu has every choice", () => {
    const check = `run-${"x".repeat(40)}-end`;
    const view = review({ check });
    expect(view.text(20, 20).replace(/\s/g, "")).toContain(check);
    expect(view.text(20, 20)).toContain("? more");
    view.press("?", ..."commit", keys.enter, "?", ..."hand", keys.enter);
    expect(view.result()).toMatchObject({ kind: "drive", options: { commit: true } });
  });
});

describe("the changes", () => {
  const files = Array.from({ length: 1000 }, (_, n) => file(`src/f${n}.ts`, `@@ -0,0 +1 @@\n+line ${n}\n`));

  test("jump by file, to the end, and through a list that filters", () => {
    const view = changes(files);
    expect(view.text()).toMatch(/1000 files \+1000 -0\n src\/f0\.ts \(\+1 -0\)\n.*\n \+line 0\n\n src\/f1/);
    view.press(keys.right, keys.right, keys.left);
    expect(view.text()).toContain("2/1000 src/f1.ts");
    view.press(keys.end, keys.down);
    expect(view.text()).toMatch(/\+line 999\n \d+\/1000/);
    view.press(keys.tab, ..."f512", keys.enter);
    expect(view.text()).toMatch(/-0\n src\/f512\.ts/);
  });

  test("scrolling a line at a time reaches every line, and comes back", () => {
    const view = changes(files.slice(0, 20));
    const first = view.text();
    const seen = new Set<string>();
    for (let step = 0; step < 80; step++) {
      for (const line of view.text().match(/\+line \d+/g)) seen.add(line);
      view.press(keys.down);
    }
    view.press(...Array(80).fill(keys.up));
    expect([seen.size, view.text()]).toEqual([20, first]);
  });

  test("say so when there are none", () => {
    expect(changes([]).text()).toMatch(/Nothing changed\.\n esc close\n/);
  });
});

test.each([
  [["d"], "diff"],
  [[keys.enter, "a"], "accept"],
  [[keys.escape], undefined],
])("a receipt answers %j with %s", (pressed, answer) => {
  const view = mount((screen) => new ResultReview(screen, "A test was removed."));
  view.press(...pressed.slice(0, -1));
  expect(view.isOpen()).toBe(true);
  view.press(pressed.at(-1));
  expect([view.isOpen(), view.result()]).toEqual([false, answer]);
});

describe("questions", () => {
  const questions = [
    { text: "Store?", options: [{ label: "SQLite", description: "no server" }, { label: "Postgres" }] },
    { text: "Name?", options: [] },
  ];

  test("take an option or typed text, and an answer can be changed", () => {
    const view = mount((screen) => new QuestionsView(screen, questions));
    expect(view.text()).toContain("1/2 Store?\n► SQLite: no server");
    view.press(keys.enter, keys.left, keys.down, keys.enter, keys.enter, keys.enter);
    expect(view.isOpen()).toBe(true);
    view.press(..."Вход", keys.enter);
    expect(view.result()).toEqual(["Postgres", "Вход"]);
  });

  test("take text as the answer once one has been given, so that none is lost", () => {
    const view = mount((screen) => new QuestionsView(screen, questions));
    view.press(keys.enter, ..."7.1", keys.enter);
    expect(view.result()).toEqual(["SQLite", "7.1"]);
  });

  test("are asked through `choose` where dialogs have no `ask`", async () => {
    const dialogs = { choose: async (_title, labels) => labels.indexOf("SQLite: no server") };
    expect(await ask(dialogs, questions.slice(0, 1))).toEqual(["SQLite"]);
  });
});

test.each([
  [{}, "\x1b]777;notify;Pi;a,␇␛]0,b c\x1b\\"],
  [{ KITTY_WINDOW_ID: "1" }, "\x1b]99;;Pi: a,␇␛]0,b c\x1b\\"],
  [{ TERM_PROGRAM: "iTerm.app" }, "\x1b]9;Pi: a,␇␛]0,b c\x1b\\"],
])("a notification in %j keeps its text as text", (environment, sequence) => {
  expect(notification("a;\x07\x1b]0;b\nc", environment)).toBe(sequence);
});

test.each(
  Object.entries({
    "plan review": (texts) =>
      review({
        title: texts[0],
        text: texts.join("\n"),
        check: texts[0],
        openQuestions: texts,
        steps: texts.map((text) => ({ text, check: text, line: 1 })),
      }),
    changes: (texts) => changes(texts.map((text) => file(text, texts.join("\n")))),
    receipt: (texts) => mount((screen) => new ResultReview(screen, texts.join("\n"))),
  }),
)("the %s fits any size with any text, and passes on no escape code", (_name, open) => {
  const text = fc.string({
    unit: fc.constantFrom("a", " ", "界", "👩‍💻", "\t", "\n", "\x1b[2J"),
    maxLength: 60,
    size: "max",
  });
  const pressed = fc.array(
    fc.constantFrom(keys.down, keys.end, keys.pageDown, keys.right, keys.tab, keys.enter, ..."ck?"),
  );
  const size = fc.tuple(fc.integer({ min: 20, max: 140 }), fc.integer({ min: 6, max: 40 }));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 8 }), pressed, size, (texts, pressed, [width, height]) => {
      const view = open(texts);
      view.press(...pressed);
      const lines = view.view.render(width, height);
      expect(lines.length).toBeLessThanOrEqual(height);
      expect(Math.max(...lines.map(visibleWidth))).toBeLessThanOrEqual(width);
      expect(lines.join("")).not.toContain("\x1b[2J");
    }),
    { seed: 1, numRuns: 100 },
  );
});
