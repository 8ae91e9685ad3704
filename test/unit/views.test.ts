import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "@jest/globals";
import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { MemoryGit } from "../../adapters/memory/memory-git.ts";
import { CommitBrowser } from "../../adapters/pi/views/commit-browser.ts";
import { DocumentView } from "../../adapters/pi/views/document-view.ts";
import { Picker } from "../../adapters/pi/views/picker.ts";
import { PlanComments } from "../../adapters/pi/views/plan-comments.ts";
import { Questionnaire } from "../../adapters/pi/views/questionnaire.ts";
import { QuestionsView } from "../../adapters/pi/views/questions-view.ts";
import { TaskSelector } from "../../adapters/pi/views/task-selector.ts";
import { CommitLog } from "../../application/tasks/commit-log.ts";
import { buildCatalog } from "../../domain/tasks/catalog.ts";
import { buildMenu } from "../../domain/tasks/menu.ts";
import { emptyTaskFile } from "../../domain/tasks/task-file.ts";
import { drain } from "../support/headless.ts";
import { keys } from "../support/keys.ts";
import { proposal, someCommits } from "../support/samples.ts";
import { mount } from "../support/view.ts";

function selector(tasks = [], settings = {}) {
  const menu = buildMenu(buildCatalog({ ...emptyTaskFile, tasks, settings }, emptyTaskFile), { root: "/" });
  const view = mount((screen) => new TaskSelector(screen, menu, async (task) => task.prompt), menu.catalog.markers);
  return { ...view, picked: () => (view.result()?.steps ?? [view.result()?.task]).map((task) => task?.name) };
}

describe("the selector", () => {
  test.each([
    [["8"], "Build"],
    [[keys.down, keys.enter], "Review code"],
    [[keys.end, keys.down, keys.up, keys.enter], "Commit"],
    [[..."COMMIT", keys.enter], "Commit"],
    [[..."test", keys.enter], "Tests"],
    [["x", keys.backspace, "3"], "Cleanup"],
    [["\x1b[200~secur\x1b[201~", keys.enter], "Security"],
  ])("%j picks %s", (pressed, name) => {
    const view = selector();
    view.press(...pressed);
    expect(view.picked()).toEqual([name]);
  });

  test("filters in any script, and digits refine a filter", () => {
    const view = selector(["部署 1", "部署 2", "Тесты"].map((name) => ({ name, prompt: "p" })));
    view.press("т");
    expect(view.text()).not.toContain("部署");
    view.press(keys.backspace, "部", " ", "2");
    expect(view.text()).toMatch(/Filter: 部 2.*\n Other\n► 2\. 部署 2/);
    view.press("z");
    expect(view.text()).toContain("No task matches");
  });

  test("builds, edits and runs a chain", () => {
    const view = selector();
    view.press(keys.right, keys.enter, keys.ctrlU, keys.down, keys.enter, keys.down, keys.enter, keys.down, keys.enter);
    view.press(keys.backspace, keys.up, keys.up, keys.enter, keys.enter);
    expect(view.text()).toMatch(/Review code.*► \[2\]\n.*Cleanup.* \[1\]\n.*Security.*·/);
    view.press(keys.end, keys.down);
    expect(view.text().match(/►.*/g)).toEqual(["► Run the chain (2)"]);
    view.press(keys.enter);
    expect(view.picked()).toEqual(["Cleanup", "Review code"]);
  });

  test("refuses an empty chain and a ninth step", () => {
    const view = selector([..."abcdefghi"].map((name) => ({ name, prompt: "p" })));
    view.press(keys.up, keys.enter);
    expect(view.text()).toContain("The chain is empty");
    view.press(keys.right, ...Array(9).fill([keys.down, keys.enter]).flat());
    expect(view.text()).toMatch(/Run the chain \(8\)\n A chain holds at most 8 tasks/);
  });

  test("drops the ORDER column when narrow, and shows the chain on its own line", () => {
    const view = selector();
    view.press(keys.right, keys.enter, keys.down, keys.enter);
    expect(view.text(40)).not.toContain("ORDER");
    expect(view.text(40)).toContain("\n Review changes → Review code");
  });

  test("previews after two seconds, and starts over at each key", async () => {
    const view = selector([
      { name: "a", prompt: "about a" },
      { name: "b", prompt: "about b" },
    ]);
    const after = async (milliseconds: number) => {
      view.clock.advance(milliseconds);
      await drain();
      return view.text().match(/about \w/)?.[0];
    };
    expect([await after(1999), await after(1)]).toEqual([undefined, "about a"]);
    view.press(keys.down);
    expect([await after(1999), await after(1)]).toEqual([undefined, "about b"]);
  });

  test("at 80x24 a long preview leaves the list most of the height", async () => {
    const view = selector([..."abcdefghijklmnopqrst"].map((name) => ({ name, prompt: "words\n".repeat(50) })));
    view.clock.advance(2000);
    await drain();
    expect(view.text(80, 20).match(/\d\. [a-t] /g)).toHaveLength(9);
    expect(view.text(80, 20)).toContain("Prompt 1-4 of 51");
  });

  test.each([
    [[], "⏎ run • → chain • esc cancel • 1-9 pick • type to filter"],
    [[keys.up], "esc cancel • 1-9 pick • type to filter"],
    [[..."zzz"], "esc cancel • backspace edit filter"],
    [[..."browse"], "⏎ browse • esc cancel • backspace edit filter"],
    [[..."browse", keys.right], "← back • esc cancel • backspace edit filter"],
    [[keys.right, keys.enter], "⏎ remove • ← back • esc cancel • backspace undo • ctrl+u clear"],
    [[keys.right, keys.enter, ..."zzz"], "⏎ run chain • esc cancel • backspace edit filter • ctrl+u clear chain"],
  ])("after %j it names only keys that work", (pressed, hints) => {
    const view = selector();
    view.press(...pressed);
    expect(view.text().split("\n").at(-2)).toBe(` ${hints}`);
  });

  test("draws only ASCII with ascii markers", () => {
    const view = selector([], { markers: "ascii" });
    view.press(keys.right, keys.enter, keys.down, keys.enter);
    expect(view.text(60) + view.text(24)).toMatch(/^[\n -~]+$/);
  });
});

describe("the questionnaire", () => {
  const open = (offered = proposal) =>
    mount((screen) => new Questionnaire(screen, { task: "Review", proposal: offered }));
  const confirm = [keys.end, keys.down, keys.enter];

  test("starts on the first row with nothing chosen, and toggles items and tiers", () => {
    const view = open();
    expect(view.text()).toMatch(
      /Plan proposal — Review\n Three things\n► \[·\] P0 — Critical \(0\/2\)\n {4}· Fix the null/,
    );
    view.press(keys.down, " ");
    expect(view.text()).toContain("[◐] P0 — Critical (1/2)");
    view.press(keys.up, keys.enter);
    expect(view.text()).toMatch(/\[✓\] P0 — Critical \(2\/2\)[\s\S]*Confirm \(2\/3\)/);
    view.press(keys.ctrlU, ...confirm);
    expect([view.isOpen(), view.text()]).toEqual([true, expect.stringContaining("Choose at least one")]);
    view.press("a", keys.enter);
    expect(view.result().map(({ item }) => item.title)).toEqual(["Fix the null", "Check the length", "Drop the flag"]);
  });

  test("shows the detail, takes a note in any script or pasted, and chooses its item", () => {
    const view = open();
    view.press(
      keys.end,
      "e",
      "注",
      "\x1b[200~ a\r\nb\x1b[201~",
      keys.enter,
      "e",
      "!",
      keys.escape,
      "e",
      "e",
      keys.enter,
    );
    expect(view.text()).toMatch(/Drop the flag ✎ 注 a be[\s\S]*In config\.ts/);
    view.press(keys.down, keys.enter);
    expect(view.result()).toMatchObject([{ item: { title: "Drop the flag" }, note: "注 a be" }]);
  });

  test("shows twelve rows of a long plan, with the position and Confirm", () => {
    const view = open({
      summary: "",
      tiers: [{ id: "P0", label: "P0", items: someCommits(30).map(({ subject }) => ({ title: subject })) }],
    });
    view.press(keys.end);
    expect([view.text().match(/Change/g).length, view.text()]).toEqual([
      12,
      expect.stringMatching(/\(31\/31\)[\s\S]*► {3}· Change 29\n {2}Confirm/),
    ]);
  });
});

describe("the commit browser", () => {
  const browser = (commits) =>
    mount((screen) => new CommitBrowser(screen, new CommitLog(new MemoryGit({ commits }), screen.clock)));

  test("groups by date, and keeps the selection across pages and filters", async () => {
    const view = browser(someCommits(50));
    const press = (...pressed: string[]) => drain().then(() => view.press(...pressed));
    await press(" ", keys.right);
    await press(keys.enter);
    expect(view.text()).toMatch(/page 2\+\n 2030-01-14\n► ✓ \w{7} Change 20 +Author 20[\s\S]*2030-01-13/);
    await press(..."49");
    await press(keys.end, " ", keys.down);
    expect(view.text()).toContain("► do on the commits (3 commits)");
    await press(keys.enter);
    expect(view.result().map(({ subject }) => subject)).toEqual(["Change 0", "Change 20", "Change 49"]);
  });

  test("takes at most twenty", async () => {
    const view = browser(someCommits(21));
    await drain();
    view.press(...Array(20).fill([" ", keys.down]).flat(), keys.right);
    await drain();
    view.press(" ");
    expect(view.text()).toMatch(/\(20 commits\)\n At most 20/);
  });
});

test("a long diff scrolls, with its buttons on screen", () => {
  const text = someCommits(100)
    .map(({ subject }) => `+${subject}`)
    .join("\n");
  const view = mount((screen) => new DocumentView(screen, { format: "diff", text }, "Save?"));
  view.text(80, 20);
  view.view.onKey(keys.end);
  expect(view.text(80, 20)).toMatch(/Save\?[\s\S]*\+Change 99\n ► Yes +No/);
  view.press(keys.right, keys.enter);
  expect(view.result()).toBe(false);
});

test("a risky question has No selected", () => {
  const view = mount((screen) => new DocumentView(screen, { format: "text", text: "" }, "Delete?", false));
  expect(view.text()).toMatch(/Yes +► No/);
  view.press(keys.enter);
  expect(view.result()).toBe(false);
});

const hostileViews = {
  questions: (texts) => {
    const options = texts.map((text) => ({ label: text, description: text }));
    return mount((screen) => new QuestionsView(screen, [{ text: texts[0], options }]));
  },
  "list of a plan's lines": (texts) => {
    const steps = texts.map((text) => ({ text, line: 1 }));
    const comments = [{ line: 1, quote: texts[0], text: texts[0] }];
    return mount((screen) => new PlanComments(screen, { text: texts.join("\n"), steps }, comments));
  },
  selector: (texts) =>
    selector(texts.map((text) => ({ name: text, prompt: text, description: text, category: text, origin: "project" }))),
  questionnaire: (texts) => {
    const tiers = texts.map((text) => ({ id: text, label: "L", items: [{ title: text, detail: text }] }));
    return mount((screen) => new Questionnaire(screen, { task: texts[0], proposal: { summary: texts[0], tiers } }));
  },
  "commit browser": (texts) => {
    const commits = someCommits(texts.length).map((commit, n) => ({ ...commit, subject: texts[n], author: texts[n] }));
    return mount((screen) => new CommitBrowser(screen, new CommitLog(new MemoryGit({ commits }), screen.clock)));
  },
  picker: (texts) => mount((screen) => new Picker(screen, texts[0], texts, texts.join("\n"))),
  confirmation: (texts) =>
    mount((screen) => new DocumentView(screen, { format: "diff", text: texts.join("\n") }, texts[0])),
};

test.each(Object.entries(hostileViews))(
  "the %s fits any size with any text, shows its cursor, and passes on no escape code",
  async (_name, open) => {
    const text = fc.string({
      unit: fc.constantFrom("a", " ", "界", "👩‍💻", "🇯🇵", "é", "\t", "\n", "\x1b[2J"),
      maxLength: 60,
      size: "max",
    });
    const pressed = fc.array(
      fc.constantFrom(keys.down, keys.up, keys.end, keys.pageDown, keys.right, " ", keys.backspace),
    );
    const size = fc.tuple(fc.integer({ min: 20, max: 140 }), fc.integer({ min: 6, max: 40 }));
    await fc.assert(
      fc.asyncProperty(
        fc.array(text, { minLength: 1, maxLength: 25 }),
        pressed,
        size,
        async (texts, pressed, [width, height]) => {
          const view = open(texts);
          await drain();
          view.press(...pressed);
          view.clock.advance(2000);
          await drain();
          const lines = view.view.render(width, height);
          expect(lines.length).toBeLessThanOrEqual(height);
          expect(Math.max(...lines.map(visibleWidth))).toBeLessThanOrEqual(width);
          expect(lines.join("")).not.toContain("\x1b[2J");
          expect(stripVTControlCharacters(lines.join("")).match(/►/g)).toHaveLength(1);
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  },
);
