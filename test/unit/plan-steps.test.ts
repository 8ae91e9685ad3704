import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { findSteps, openQuestions, writtenSteps } from "../../domain/plans/steps.ts";

describe("finding the steps", () => {
  test.each([
    [
      "headings win",
      "# T\n## Step 1: A\n- [ ] box\n1. x\n### Step 1.1: sub\n## **Step 2.5** - B\n## Notes",
      ["Step 1: A", "**Step 2.5** - B"],
    ],
    ["finished headings", "### Step 1: A ✅\n### Step 2: B\n### ~~Step 3: C~~", ["Step 2: B"]],
    [
      "a checklist",
      "# T\n1. x\n\n## Work\n- [x] done\n- [ ] a\n  - [ ] part\n- group\n  - [ ] b\n## Open questions\n- [ ] c",
      ["a", "b"],
    ],
    [
      "the list under Steps",
      "# T\n## Goals\n1. g\n## Steps\n1. a\n   - part\n2. b\n   more\n## Alternatives\n1. z",
      ["a", "b more"],
    ],
    ["a lone list", "# T\r\n\r\n1. a\r\n2. b\r\n", ["a", "b"]],
    ["a wrapped plan", "```markdown\n# T\n### Step 1: A\n```", ["Step 1: A"]],
    [
      "headings that only mention a topic",
      "# T\n## Decisions\n### Step 1: A\n## Auth context\n### Step 2: B\n## Notes (2026-01-01)\n### Step 3: C\n## Rollback steps\n### Step 1: Drop",
      ["Step 1: A", "Step 2: B", "Step 3: C"],
    ],
    [
      "checklists in every part",
      "# T\n## CLI options\n- [ ] a\n## Tests\n- [ ] b\n## Future tasks (not now)\n- [ ] c",
      ["a", "b"],
    ],
    [
      "steps beside a test checklist",
      "# T\n## Steps to reproduce\n1. x\n## Fix\n1. a\n```\ncode\n```\n2. b\n## Manual QA\n- [ ] y",
      ["a", "b"],
    ],
    ["criteria beside a checklist", "# T\n## Work\n- [ ] a\n## Definition of done\n- [ ] It is fast", ["a"]],
    ["bare headings", "## Step 1\nAdd it.\n## Step 2:\n- Test it", ["Step 1: Add it.", "Step 2: Test it"]],
    ["code", "# T\n```\n### Step 1: no\n- [ ] no\n1. no\n```", undefined],
    ["questions", "# T\n1. Which?\n2. When?", undefined],
    ["alternatives", "# T\nThere are two options:\n1. a\n2. b", undefined],
    ["two plausible lists", "# T\n## Backend\n1. a\n## Frontend\n1. b", undefined],
    ["steps of a rejected way", "# T\n## Alternatives\n### Step 1: no", undefined],
  ])("%s", (_case, plan, steps) => expect(findSteps(plan)).toEqual(steps));

  test("any Markdown gives steps from its own text, or none", () => {
    const line = fc.constantFrom(
      "# T",
      "## Steps",
      "### Step 1: a",
      "- [ ] b",
      "- [x] c",
      "1. d",
      "  2. e?",
      "```",
      "> f",
      "",
      "Options:",
      "- [ ]",
    );
    fc.assert(
      fc.property(fc.array(line, { maxLength: 30, size: "max" }), (lines) => {
        for (const step of findSteps(lines.join("\n")) ?? []) {
          expect(lines.join(" ").replace(/\s+/g, " ")).toContain(step);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("plans as people write them", () => {
  test.each([
    [
      "tasks over their steps",
      "# T\n### Task 1: A\n**Step 1: x**\n- [ ] y\n### Task 2: B\nText.",
      ["Task 1: A", "Task 2: B"],
    ],
    [
      "tasks below a list of files",
      "# T\n## File map\n- a.ts\n### Task 1: A\n### Task 2: B",
      ["Task 1: A", "Task 2: B"],
    ],
    ["a title with a number", "# Phase 2 of the move\n## Steps\n1. a\n2. b", ["a", "b"]],
    [
      "a last phase without a number",
      "# T\n## Phase 1: A\n- [ ] T001 a\n## Final Phase: Polish\n- [ ] T002 b\n## Dependencies & order\n1. Phase 1",
      ["Phase 1: A", "Final Phase: Polish"],
    ],
    ["a phase that is put off", "# T\n## Phase 1: A\n## Phase 2 (deferred): B", ["Phase 1: A"]],
    [
      "a section between phases",
      "# T\n## Phase 1: A\n## Backfill\n## Phase 2: B",
      ["Phase 1: A", "Backfill", "Phase 2: B"],
    ],
    [
      "numbered groups of boxes",
      "## 1. Setup\n- [ ] 1.1 a\n## 2. Dependencies\n- [ ] 2.1 b",
      ["1. Setup", "2. Dependencies"],
    ],
    ["boxes begun and optional", "# T\n- [-] 1. a\n  - [x] 1.1 part\n- [ ]* 2. b\n- c", ["1. a", "2. b", "c"]],
    [
      "chapters around the steps",
      "# П\n## 1. Архитектура\n## 2. Что делаем\n### Шаг 1. А\n### Шаг 2. Б",
      ["Шаг 1. А", "Шаг 2. Б"],
    ],
    [
      "a summary of the phases",
      "# T\n## Summary\n**Phase 1: Load**\n**Phase 2: Save**\n## Phase 1: Load\n## Phase 2: Save",
      ["Phase 1: Load", "Phase 2: Save"],
    ],
    [
      "phases in numbered chapters",
      "# T\n## 1. Problem\n## 2. Phase 1: A\n## 3. Phase 2: B\n## 4. Budget",
      ["2. Phase 1: A", "3. Phase 2: B"],
    ],
    ["a chapter that only names a phase", "# T\n## Phase 2 ideas\n## Steps\n1. a\n2. b", ["a", "b"]],
    [
      "phases beside the steps of an algorithm",
      "# T\n## Matching\n### Step 1: Split\n### Step 2: Rank\n## Implementation phases\n### Phase 1: A\n### Phase 2: B",
      ["Phase 1: A", "Phase 2: B"],
    ],
    [
      "closing chapters with numbers",
      "# T\n## 1. API\n## 2. UI\n## 3. Files summary\n## 4. Do not",
      ["1. API", "2. UI"],
    ],
    ["a file that stays as it is", "# T\n## Changes\n### 1. a.ts\n### 2. No changes needed in b.ts", ["1. a.ts"]],
    [
      "a reason among the changes",
      "# T\n## Implementation\n### Server\n### App\n### Why not a cache",
      ["Server", "App"],
    ],
    [
      "parts that each list their changes",
      "# T\n## Search\n**Changes:**\n- a\n- b\n## Export\n**Changes:**\n- c",
      ["Search", "Export"],
    ],
    [
      "parts that each count their steps",
      "# T\n## Search\n- [ ] Step 1: a\n- [ ] Step 2: b\n## Export\n- [ ] Step 1: c",
      ["Search", "Export"],
    ],
    [
      "files under the fix",
      "# T\n## 修复方案\n### 修改文件\n#### 1. a.ts\n#### 2. b.ts\n### 事件流程",
      ["1. a.ts", "2. b.ts"],
    ],
    ["a report on a phase", "# T\n## Phase 1: A\n## Phase 1 findings\n## Phase 2: B", ["Phase 1: A", "Phase 2: B"]],
    [
      "boxes just before the sprints",
      "# T\n## Quick wins\n- [ ] a\n## Sprint 1: B\n- [ ] b",
      ["Quick wins", "Sprint 1: B"],
    ],
    [
      "a chapter's word in brackets",
      "# T\n## 1. API (see the notes)\n## 2. `status.ts`",
      ["1. API (see the notes)", "2. `status.ts`"],
    ],
    ["numbered parts of a file", "# T\n## 修改檔案\n### 1. Load\n### 2. Save", ["1. Load", "2. Save"]],
    [
      "steps in the chapter that is called the plan",
      "# T\n## 0. Goal\n## 1. Limits\n## 2. Our plan for the editor\n### Step 1: A\n### Step 2: B\n## 3. Risks\n## 4. Notes",
      ["Step 1: A", "Step 2: B"],
    ],
    ["boxes for after the work", "# T\n## Work\n- [ ] a\n## After merging\n- [ ] Tell the shop", ["a"]],
    [
      "groups that repeat a step",
      "# T\n## Web\n### Step 1: Test\n## App\n### Step 1: Test",
      ["Step 1: Test", "Step 1: Test"],
    ],
    [
      "changes in two places",
      "# T\n## UI changes\n### Form\n## Server changes\n### 1. Route\n### 2. Model",
      ["Form", "1. Route", "2. Model"],
    ],
    ["sections by file", "# T\n## Files to modify\n### a.ts\nRename it.\n### b.ts\nCall it.", ["a.ts", "b.ts"]],
    [
      "a checklist of progress",
      "# T\n## Progress\n- [x] A\n- [ ] B\n## Plan of work\n### Milestone 1: A\n### Milestone 2: B",
      ["B"],
    ],
    ["rows", "# T\n## Tasks\n| # | Task | Status |\n|---|---|---|\n| 1 | a | Done |\n| 2 | b | open |", ["b"]],
    ["Japanese", "# 計画\n## ステップ1：読む\n## ステップ2：書く", ["ステップ1：読む", "ステップ2：書く"]],
    ["Korean", "# 계획\n## 1단계: 읽기\n## 2단계: 쓰기", ["1단계: 읽기", "2단계: 쓰기"]],
    ["an unknown word", "# S\n## Vaihe 1: Lue\n## Vaihe 2: Kirjoita", ["Vaihe 1: Lue", "Vaihe 2: Kirjoita"]],
    ["pasted text", "  Context\n\n  It is slow.\n\n  Steps\n\n  1. a\n  2. b\n\n  Verification\n\n  1. c", ["a", "b"]],
    [
      "a tick that is only a picture",
      "# T\n## 🔧 Phase 1: A\n## ✅ Phase 2: Test",
      ["🔧 Phase 1: A", "✅ Phase 2: Test"],
    ],
    [
      "a closing chapter that orders the others",
      "# T\n## 1. API\n## 2. UI\n## 3. Implementation order",
      ["1. API", "2. UI"],
    ],
    ["a heading without its space", "# T\n##Step 1: A\n## Step 2: B", ["Step 1: A", "Step 2: B"]],
    ["a comment", "# T\n<!--\n- [ ] no\n-->\n- [ ] a", ["a"]],
    [
      "front matter",
      '---\ntodos:\n  - id: a\n    content: "Say \\"hi\\""\n  - content: >\n      Two\n      lines\n  - content: c\n    status: cancelled\n---\n1. x',
      ['Say "hi"', "Two lines"],
    ],
  ])("%s", (_case, plan, steps) => {
    expect(findSteps(plan)).toEqual(steps);
    expect(findSteps(`\uFEFF${plan.replaceAll("\n", "\r\n")}`)).toEqual(steps);
  });

  test.each([
    ["a group without boxes", "# T\n## Backend\n- [ ] a\n## Frontend\n- b"],
    ["a box outside the steps", "# T\n- [ ] Back up\n## Phase 1: A\n## Phase 2: B"],
    ["tasks beside the phases", "# T\n## Phase 1: A\n## Phase 2: B\n## Anytime tasks\n- c"],
    ["a document in numbered chapters", "# 迁移\n## 1. 问题陈述\n## 2. 模型\n## 3. 数据\n## 4. 硬件\n## 5. 资源预算"],
    ["a title as high as numbered parts", "# T\n- [ ] a\n# 2 Staff\n- [ ] b\n# 3 Guests\n- [ ] c"],
    ["an approach told in bold labels", "# T\n## Approach\n**Guards**\n- a\n\n**Outputs**\n- b"],
    ["boxes before the phases", "# T\n## Wishes\n- [ ] a\n## Phase 1: A\n## Phase 2: B"],
    ["boxes past another chapter", "# T\n## Phase 1: A\n- [ ] a\n## Notes\n## Ideas from the shop\n- [ ] b"],
    ["a numbered chapter among the work", "# T\n## 1. API\n## 2. Naming conventions\n## 3. UI"],
    ["an unnumbered section after numbered ones", "# T\n## Story 1\n## Story 2\n## Dashboard polish"],
    ["updates outside the steps", "# T\n## Steps\n1. a\n## Documentation updates\n- b"],
    ["the flow of the finished program", "# T\n## Approach\nFlow:\n1. a\n2. b\n## Files\n### New\n### Modified"],
    ["notes on the result", "# T\n## Key implementation details\n- One job at a time"],
    ["a heading in colour codes", "# T\n\x1B[1m## Step 1: A\x1B[0m\n## Step 2: B"],
    ["a fence that never closes", "# T\n## Step 1: A\n```sh\nmake\n## Step 2: B"],
    ["todos that cannot be read", "---\ntodos: [a, b]\n---\n1. a"],
    ["more than a million characters", `1. a\n\n${"x".repeat(1_000_000)}`],
  ])("%s is left to the model", (_case, plan) => expect(writtenSteps(plan)).toBeUndefined());
});

test.each([
  ["# T\n## Open questions\n- Which\n  port?\n  - 80\n- [x] Why?\n- ~~When?~~\n## Steps\n1. a?", ["Which port?"]],
  ["# T\n## Offene Fragen\nWer zahlt?\n\nBis wann?", ["Wer zahlt?", "Bis wann?"]],
  ["# T\n## Open questions\nNone.", []],
  ["# T\n```\n## Open questions\n- a?\n```", []],
])("the open questions of %j", (plan, questions) => expect(openQuestions(plan)).toEqual(questions));
