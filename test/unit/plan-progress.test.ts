import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { matchSteps } from "../../domain/plans/step-matching.ts";
import { planCheck, withoutProgress, withPlanCheck, withTicks, writtenSteps } from "../../domain/plans/steps.ts";

const settings = { seed: 1, numRuns: 500 };
const title = fc.constantFrom("Add a test", "**Bold**", "Fix `a`:", "读取文件", "Ship it -", "Spaced \t");
const shapes = [
  (text, n) => `### Step ${n}: ${text}\n\nCheck: \`make ${n}\`\n`,
  (text, n) => `## Phase ${n}: ${text}\n- [ ] one\n\t- [ ] two`,
  (text, n) => `## Task ${n}: ${text} ##\n- [x] one\n- [ ] two`,
  (text, n) => `Step ${n}: ${text}`,
  (text, n) => `${n}. ${text}\n   and more\n   - Verify: \`make ${n}\``,
  (text) => `*\t[ ] ${text}`,
  (text, n) => `- [ ] ${n}. ${text}\n- [ ] ${n}.1 one\n  - [ ]* ${n}.2 two`,
  (text, n) => `- [ ] ${n}. ${text}\n  - [x] one\n  - [ ] two`,
  (text) => `☐ ${text}`,
  (text, n) => `${n === 1 ? "## Tasks\n| # | Task | Status |\n|-|-|-|\n" : ""}| ${n} | ${text} | |`,
  (text, n) => `${n === 1 ? "## Tasks\n| Done | Task |\n|-|-|\n" : ""}| [ ] | ${text} |`,
];
const titles = fc.array(title, { minLength: 1, maxLength: 4 });
const markdown = fc
  .tuple(
    fc.constantFrom("", "# T\n", "# Implementation Plan\n\n", "# T\n\nWhy.\n\n"),
    fc.constantFrom(...shapes),
    titles,
  )
  .map(([head, shape, texts]) => head + texts.map((text, at) => shape(text, at + 1)).join("\n"));
const frontMatter = fc
  .array(fc.constantFrom("", "    status: pending\n", '    status: "in_progress" # now\n'), { minLength: 1 })
  .map((statuses) => `---\ntodos:\n${statuses.map((status) => `  - content: a\n${status}`).join("")}---\n# T`);
const anyPlan = fc
  .tuple(
    fc.constantFrom("", "\uFEFF"),
    fc.oneof({ arbitrary: markdown, weight: 5 }, frontMatter),
    fc.constantFrom("", "\n"),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([mark, plan, end, ending]) => mark + (plan + end).replaceAll("\n", ending));
const command = fc.string({ unit: fc.constantFrom(...'`a \n\r"\\$&.*✅|#') }).filter((text) => text.trim() !== "");
const withoutLines = (plan) => writtenSteps(plan).map(({ line: _, ...step }) => step);

describe("ticks", () => {
  test.each([
    ["- [ ] a\r\n- [ ] b", "- [x] a\r\n- [ ] b"],
    ["- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ]* 1.2 c", "- [x] 1. a\n  - [x] 1.1 b\n  - [ ]* 1.2 c"],
    ["## Step 1: A  \nText", "## Step 1: A ✅  \nText"],
    ["## Phase 1: A\n- [ ] a\n- [ ] b", "## Phase 1: A\n- [x] a\n- [x] b"],
    ["## Phase 1: A\n- [x] a\n- [ ] b", "## Phase 1: A ✅\n- [x] a\n- [ ] b"],
    ["1. a\n   b\n2. c", "1. a\n   b ✅\n2. c"],
    ["| # | Task |\n|-|-|\n| 1 | a |", "| # | Task |\n|-|-|\n| 1 | a ✅ |"],
    ["---\ntodos:\n- content: a\n  status: pending\n---", "---\ntodos:\n- content: a\n  status: completed\n---"],
  ])("%j becomes %j", (plan, ticked) => expect(withTicks(plan, new Map([[0, true]]))).toBe(ticked));

  test.each(["✅ Step 1: A", "Step 1: A (done)", "Step 1: A — DONE", "Step 1: A ✅ COMPLETE", "[x] Step 1: A"])(
    "the user's %j is a tick, which can be taken back",
    (heading) => {
      expect(writtenSteps(`## ${heading}`)).toEqual([{ text: "Step 1: A", isTicked: true, line: 0 }]);
      expect(writtenSteps(withTicks(`## ${heading}`, new Map([[0, false]])))).toMatchObject([{ isTicked: false }]);
    },
  );

  test("are read back, change nothing else, and leave no trace when taken back", () => {
    fc.assert(
      fc.property(anyPlan, fc.array(fc.boolean(), { maxLength: 5 }), (plan, wanted) => {
        const ticked = withTicks(plan, new Map(wanted.entries()));
        expect(withoutLines(ticked)).toEqual(
          withoutLines(plan).map((step, at) => ({ ...step, isTicked: wanted[at] ?? false })),
        );
        expect(withTicks(ticked, new Map(wanted.map((_, at) => [at, false])))).toBe(plan);
        expect(withoutProgress(ticked)).toBe(withoutProgress(plan));
      }),
      settings,
    );
  });

  test("a step's words and its check are not progress", () => {
    const plans = ["1. a\n   Check: `x`", "1. a\n   Check: `y`", "1. b\n   Check: `x`"];
    expect(new Set(plans.map(withoutProgress)).size).toBe(3);
  });
});

describe("checks", () => {
  test.each([
    ["Check: `npm test`", "npm test"],
    ["- **Verify:** `npm test`.", "npm test"],
    ["**Check**: `` echo `date` ``", "echo `date`"],
    ["Check: `a`\n\n1. verify: `b | c`", "a && b | c"],
    ["Check: `cd web && a`\nCheck: `b; c`", "( cd web && a ) && ( b; c )"],
    ["Verify: `total` is 3", undefined],
    ["Check: `src/a.ts` exists", undefined],
    ["Check: `a` returns `b`", undefined],
    ["```\nCheck: `a`\n```", undefined],
    ["Write:\n\n    Check: `a`", undefined],
    ["> Check: `a`", undefined],
  ])("a step with %j has the check %j", (text, check) => {
    const plan = `# T\n## Step 1: A\n${text}\n## Step 2: B`;
    expect(writtenSteps(plan).map((step) => step.check)).toEqual([check, undefined]);
    expect(planCheck(plan)).toBeUndefined();
  });

  test.each([
    ["# T\nCheck: `all`\n## Step 1: A\nCheck: `a`", ["a"], "all"],
    ["# T\n## Step 1: A\n## Verification\n- Check: `all`\n## Rollback\nCheck: `no`", [undefined], "all"],
    ["1. a\n2. b\n\nCheck: `all`", [undefined, undefined], "all"],
    ["1. a\n\nCheck: `a`\n\n2. b\n\nCheck: `b`", ["a", "b"], undefined],
    ["- [ ] a\n- Check: `a`\n- [ ] b", ["a", undefined], undefined],
    ["# T\n## Backend\nCheck: `a`\n## Frontend", undefined, undefined],
  ])("in %j the steps have %j and the build has %j", (plan, checks, check) => {
    expect(writtenSteps(plan)?.map((step) => step.check)).toEqual(checks);
    expect(planCheck(plan)).toBe(check);
  });

  test("the build's check is written below the title, and replaced where it stands", () => {
    expect(withPlanCheck("# T\n\n1. a\n", "make")).toBe("# T\n\nCheck: `make`\n\n1. a\n");
    expect(withPlanCheck("1. a\n## Tests\n- Verify: `x`\n", "make")).toBe("1. a\n## Tests\n- Check: `make`\n");
  });

  test("go below a title that names the work", () => {
    expect(withPlanCheck("# Tasks\n\n- [ ] a\n", "make")).toBe("# Tasks\n\nCheck: `make`\n\n- [ ] a\n");
  });

  test("any command is read back, leaves the steps alone, and leaves no trace when removed", () => {
    fc.assert(
      fc.property(anyPlan, command, command, (plan, first, second) => {
        const checked = withPlanCheck(withPlanCheck(plan, first), second);
        expect(planCheck(checked)).toBe(second);
        expect(withoutLines(checked)).toEqual(withoutLines(plan));
        expect(withoutProgress(checked)).toBe(withoutProgress(plan));
        expect(withPlanCheck(checked, undefined)).toBe(plan);
      }),
      settings,
    );
  });
});

// An earlier step that ends in "!" is closed.
test.each([
  ["renumbered", "## Step 1: New\n## Step 2: a\n## Task 3: b", ["Step 1: A", "2. B"], [undefined, 0, 1]],
  ["of one title", "- [x] Test\n- [ ] Test\n- [ ] Test", ["Test!", "Test"], [0, 1, undefined]],
  ["left when a finished twin is deleted", "- [ ] Test", ["Test!", "Test"], [1]],
  [
    "done in other words",
    "1. first - DONE today\n2. DONE: second\n3. third (see PR 4) ✅",
    ["first", "second", "third"],
    [0, 1, 2],
  ],
  [
    "that only start alike",
    "1. Add a test - for the parser\n2. Add a test runner",
    ["Add a test"],
    [undefined, undefined],
  ],
  [
    "that differ in a number of their own",
    "1. Python 3 support\n2. Port 80",
    ["Port 443", "Node 20 support"],
    [undefined, undefined],
  ],
])("steps %s are matched with earlier ones", (_case, plan, titles, expected) => {
  const earlier = titles.map((title, at) => ({ title, isOpen: !title.endsWith("!"), at }));
  expect(matchSteps(writtenSteps(plan), earlier).map((old) => old?.at)).toEqual(expected);
});
