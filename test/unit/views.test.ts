import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "@jest/globals";
import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { TaskSelector } from "../../adapters/pi/views/task-selector.ts";
import { buildCatalog } from "../../domain/tasks/catalog.ts";
import { buildMenu } from "../../domain/tasks/menu.ts";
import { emptyTaskFile } from "../../domain/tasks/task-file.ts";
import { drain } from "../support/headless.ts";
import { keys } from "../support/keys.ts";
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
    [[..."COMMIT", keys.down, keys.enter], "Commit"],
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

  test("draws only ASCII with ascii markers", () => {
    const view = selector([], { markers: "ascii" });
    view.press(keys.right, keys.enter, keys.down, keys.enter);
    expect(view.text(60) + view.text(24)).toMatch(/^[\n -~]+$/);
  });

  test("fits any size with any text, keeps the cursor in view and passes on no escape code", async () => {
    const text = fc.string({
      unit: fc.constantFrom("a", " ", "界", "👩‍💻", "🇯🇵", "é", "\t", "\n", "\x1b[2J"),
      maxLength: 60,
      size: "max",
    });
    const task = fc.record({
      name: text,
      prompt: text,
      description: text,
      category: text,
      origin: fc.constant("project"),
    });
    const pressed = fc.array(
      fc.constantFrom(keys.down, keys.up, keys.end, keys.pageDown, `${keys.right}`, "界", keys.backspace),
    );
    const size = fc.tuple(fc.integer({ min: 20, max: 140 }), fc.integer({ min: 6, max: 40 }));
    await fc.assert(
      fc.asyncProperty(
        fc.array(task, { minLength: 1, maxLength: 25 }),
        pressed,
        size,
        async (tasks, pressed, [width, height]) => {
          const view = selector(tasks);
          view.press(keys.right, keys.enter, ...pressed);
          view.clock.advance(2000);
          await drain();
          const lines = view.view.render(width, height);
          expect(lines.length).toBeLessThanOrEqual(height);
          expect(Math.max(...lines.map(visibleWidth))).toBeLessThanOrEqual(width);
          expect(lines.join("")).not.toContain("\x1b[2J");
          expect(stripVTControlCharacters(lines.join("")).match(/►/g)).toHaveLength(1);
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });
});
