import { describe, expect, test } from "@jest/globals";
import { findSteps, withPlanCheck, withTicks, writtenSteps } from "../../domain/plans/steps.ts";

const prose = "The kiosk keeps its tickets in memory and prints them one at a time. ".repeat(8);

describe("of two series, the one with more signs of being the work is read", () => {
  test.each([
    [
      "tasks over the phases that order them",
      "# T\n## Tasks\n### Task 1: A\n### Task 2: B\n## Order\n### Phase 1\n### Phase 2",
      ["Task 1: A", "Task 2: B"],
    ],
    [
      "numbered boxes over a routine in steps",
      "# T\n## Tasks\n### 1.1 Printer\n- [ ] a\n### 1.2 Queue\n- [ ] b\n## Conventions\n### Step 1: Lint\n### Step 2: Push",
      ["1.1 Printer", "1.2 Queue"],
    ],
    [
      "the fixes over the weeks that they take",
      `# T\n## Plan\n### Priority 1: Locks\n${prose}\n### Priority 2: Logs\n${prose}\n## Build order\n### Week 1\n### Week 2`,
      ["Priority 1: Locks", "Priority 2: Logs"],
    ],
    [
      "the fuller telling of the same phases",
      `# T\n## Plan\n### Phase 1: A\n### Phase 2: B\n## Tasks\n### Phase 1: Load\n${prose}\n### Phase 2: Save\n${prose}`,
      ["Phase 1: Load", "Phase 2: Save"],
    ],
    [
      "phases over a longer design",
      `# T\n## Solution\n### 1. Model\n${prose}\n### 2. Wire format\n${prose}\n## Phases\n### Phase 1: A\n### Phase 2: B`,
      ["Phase 1: A", "Phase 2: B"],
    ],
    [
      "orders under an unknown title over their summary",
      "# T\n## Housekeeping\n### 1. Merge the parsers\n### 2. Drop the cache\n## Execution order\n1. Parsers\n2. Cache",
      ["1. Merge the parsers", "2. Drop the cache"],
    ],
    [
      "a list that is called the steps over orders under an unknown title",
      "# T\n## A visit\n### 1. Open the door\n### 2. Take a ticket\n## Steps\n1. a\n2. b",
      ["a", "b"],
    ],
    [
      "phases over their grouped boxes of progress",
      "# T\n## Progress\n### Phase 1\n- [ ] a\n- [ ] b\n### Phase 2\n- [ ] c\n## Phase 1: A\n## Phase 2: B",
      ["Phase 1: A", "Phase 2: B"],
    ],
  ])("%s", (_case, plan, steps) => expect(findSteps(plan)).toEqual(steps));
});

describe("chapters are told from steps", () => {
  test.each([
    [
      "though the goal has boxes",
      "# T\n## 1. Goal\n- [ ] It prints\n## 2. Steps\n### Phase 1: A\n### Phase 2: B",
      ["Phase 1: A", "Phase 2: B"],
    ],
    [
      "long sections that give orders are steps",
      `# T\n## 1. Printer\n${prose}\n- Add a retry\n## 2. Queue\n${prose}\n- Worker: drop old tickets`,
      ["1. Printer", "2. Queue"],
    ],
    [
      "a chapter's word does not rule out a section that gives orders",
      "# T\n## 1. Printer\n## 2. Status bar\n- Add a lamp\n## 3. Queue",
      ["1. Printer", "2. Status bar", "3. Queue"],
    ],
    [
      "all that follows a closing chapter goes with it, but for the tests",
      "# T\n## 1. API\n## 2. UI\n## 3. Files\n## 4. Verification\n## 5. Library usage",
      ["1. API", "2. UI", "4. Verification"],
    ],
  ])("%s", (_case, plan, steps) => expect(findSteps(plan)).toEqual(steps));
});

describe("the grain of the steps", () => {
  test.each([
    ["the tasks of a lone chunk", "# T\n## Chunk 1: All\n### Task 1: A\n### Task 2: B", ["Task 1: A", "Task 2: B"]],
    ["the boxes of a lone numbered group", "## 1. Implementation\n- [ ] 1.1 a\n- [ ] 1.2 b", ["1.1 a", "1.2 b"]],
    [
      "files over their bold numbers",
      "# T\n## Changes\n### a.ts\n**1. x**\n**2. y**\n### b.ts\nText.",
      ["a.ts", "b.ts"],
    ],
    [
      "a file over its list, beside another share of the changes",
      "# T\n## Server changes\n### a.ts\n1. x\n2. y\n## App changes\n### b.ts",
      ["a.ts", "b.ts"],
    ],
    [
      "phases without their checkpoints",
      "# T\n## Phase 1: A\n- [ ] a\n## Checkpoint: A\n- [ ] It runs\n## Phase 2: B\n- [ ] b",
      ["Phase 1: A", "Phase 2: B"],
    ],
    [
      "groups, where only some have numbers",
      "# T\n## Implementation\n### Server\n#### 1. A\n#### 2. B\n### Config files\n- c",
      ["Server", "Config files"],
    ],
    ["numbered boxes below an overview", "# T\n## Overview\nText.\n\n- [ ] 1. a\n- [ ] 2. b", ["1. a", "2. b"]],
    [
      "ticket numbers",
      "# T\n## Tasks\n### SHOP-UI-7: A\n### SHOP-UI-8: B\n### Notes",
      ["SHOP-UI-7: A", "SHOP-UI-8: B"],
    ],
    ["a letter inside a number", "# T\n## 2b.1 Load\n## 2b.2 Save", ["2b.1 Load", "2b.2 Save"]],
    ["a heading that only mentions changes", "# T\n## Steps\n1. a\n## What changes and what stays\nText.", ["a"]],
  ])("%s", (_case, plan, steps) => expect(findSteps(plan)).toEqual(steps));
});

test.each([
  ["long numbered sections that ask for nothing", `# T\n## 1. Visio\n${prose}\n## 2. Markkinat\n${prose}`],
  ["orders with a chapter of steps among them", "# T\n## 1. Add a\n## 2. Phases\n## 3. Add b\n## 4. Add c"],
  [
    "two series with the same signs",
    "# T\n## Steps\n### Step 1: A\n### Step 2: B\n## Tasks\n### Task 1: C\n### Task 2: D",
  ],
  ["a heading between phases that shows no work", "# T\n## Phase 1: A\n## Sample ticket\nText.\n## Phase 2: B"],
  ["a lone mention of a phase", `# T\n## Printer\n${prose}\n## Phase 1 totals\nText.`],
  [
    "unknown chapters, one of them with phases",
    "# T\n## 1. Tausta\n## 2. Vaiheet\n### Phase 1: A\n### Phase 2: B\n## 3. Sanasto",
  ],
  ["a diary", "# T\n## 2026-03-01 Printer\n- a\n## 2026-03-02 Queue\n- b"],
  ["next steps after a longer unknown section", `# T\n## Printer\n${prose}\n## Next steps\n1. a\n2. b`],
  [
    "weeks that arrange longer packages",
    `# T\n## Lots\n### Box 1: A\n${prose}\n### Box 2: B\n${prose}\n## Build order\n### Week 1\n### Week 2`,
  ],
  ["orders after the steps", "# T\n## Steps\n1. a\n## Kiosk\n- Add a lamp\n- Update the label"],
  ["an order before the steps", "# T\n## Steps\n### Install the driver\n### Step 1: A\n### Step 2: B"],
  ["documentation after the steps", "# T\n## Steps\n1. a\n## Docs\n- A page on printing"],
  ["files beside one share of the changes", "# T\n## App changes\n1. a\n2. b\n## Server\nA guard in `api/print.ts`."],
  [
    "a group of files after a group of steps",
    "# T\n## Server\n### Step 1: A\n### Step 2: B\n## App\nA lamp in `bar.tsx`.",
  ],
  ["a new file outside the changes", "# T\n## New files\n### `a.ts`\n## Changes\n### 1. `b.ts`\n### 2. `c.ts`"],
  ["a second slice after a list", "# T\n## Plan\n1. a\n2. b\n## Slice 2: Queue\nText."],
])("%s is left to the model", (_case, plan) => expect(findSteps(plan)).toBeUndefined());

test("a tick or a check does not tip the balance between sections", () => {
  const titles = (plan: string) => writtenSteps(plan)?.map(({ text }) => text);
  const readings = new Set();
  for (let length = 1; length < 100; length++) {
    const text = "a".repeat(length);
    for (const plan of [
      `# T\n## Shop\n${text}\n## Next steps\n1. Oil the printer\n2. Empty the queue\n`,
      `# T\n## Background\n${text}\n## Kiosk\n1. Oil the printer\n2. Empty the queue\n`,
      `# T\n## Plan\n### Phase 1: A\n### Phase 2: B\n## Tasks\n### Phase 1: C\n${text}\n### Phase 2: D\n`,
    ]) {
      readings.add(titles(plan) === undefined);
      expect(titles(withPlanCheck(withTicks(plan, new Map([[0, true]])), "npm test"))).toEqual(titles(plan));
    }
  }
  expect(readings.size).toBe(2);
});

describe("numbers tell the series where the layout does not", () => {
  test.each([
    [
      "sub-tasks that are not indented",
      "# T\n- [ ] 1. Print\n  - why\n- [ ] 1.1 Queue\n  - how\n- [ ] 1.1.1 Lock\n- [ ] 1.2 Cut\n- [ ] 2. Log\n- [ ] 10. Ship",
      ["1. Print", "2. Log", "10. Ship"],
    ],
    ["details that are not indented", "# T\n- [ ] 1. Print\n- Lock first\n- [ ] 2. Log", ["1. Print", "2. Log"]],
    [
      "numbered tasks under a status",
      "# T\n## Status\n- [ ] 1. Print\n- [ ] 2. Log\n## Implementation summary\n1. a\n2. b\n3. c",
      ["1. Print", "2. Log"],
    ],
    [
      "chapters, of which the last lists the steps",
      "# T\n## 1. The kiosk\ntext\n## 2. The till\ntext\n## 3. Execution steps\n1. a\n2. b",
      ["a", "b"],
    ],
    [
      "a numbered checkpoint after the tasks",
      "# T\n## Task 1: A\n- [ ] a\n## Task 2: B\n- [ ] b\n## 计划 3 检查点\n- [ ] Both pass",
      ["Task 1: A", "Task 2: B"],
    ],
    [
      "a task that was put in between",
      "# T\n- [ ] 1. Print\n- [ ] 1.5. Cut\n- [ ] 2. Log",
      ["1. Print", "1.5. Cut", "2. Log"],
    ],
    ["sub-tasks with no task above them", "# T\n- [ ] 1.1 Queue\n- [ ] 1.2 Cut", ["1.1 Queue", "1.2 Cut"]],
    ["remarks above numbered boxes", "# T\n- Fast\n- Cheap\n\n- [ ] 1. Print\n- [ ] 2. Log", ["1. Print", "2. Log"]],
    [
      "a phase whose heading has another level",
      "# T\n## Rollout\n### Phase 1: A\ntext\n## Phase 2: B\ntext\n## Phase 3: C\ntext",
      ["Phase 1: A", "Phase 2: B", "Phase 3: C"],
    ],
    [
      "an empty heading over the phases",
      "# T\n## Phase plan\n## Phase 1: A\n## Phase 2: B",
      ["Phase 1: A", "Phase 2: B"],
    ],
    [
      "a document in parts, of which one has the tasks",
      "# T\n## Part 1: Facts\ntext\n## Part 2: Work breakdown\n### Task 1: A\n### Task 2: B",
      ["Task 1: A", "Task 2: B"],
    ],
    [
      "work in parts, of which one has steps",
      "# T\n## Part 1: Price updates\ntext\n## Part 2: Printer\n### Step 1: A\n### Step 2: B",
      ["Part 1: Price updates", "Part 2: Printer"],
    ],
    [
      "a task that is put off",
      "# T\n## Task 1: A\n## Task 2: B — DEFERRED to May\n## Task 3: Load — deferred images",
      ["Task 1: A", "Task 3: Load — deferred images"],
    ],
    [
      "the writer's own review of the plan",
      "# T\n## Task 1: A\n- [ ] a\n## Task 2: B\n- [ ] b\n## Spec coverage\nAll.\n## Placeholder scan\n- [x] None",
      ["Task 1: A", "Task 2: B"],
    ],
  ])("%s", (_kind, plan, steps) => expect(findSteps(plan)).toEqual(steps));
});

test.each([
  ["another screen's fixes", "# T\n## Scan\n### Fixes\n- a\n## Today\n### Fixes\n**T1 — b**\n\n**T2 — c**"],
  ["docs that no phase mentions", "# T\n## Phases\n### Phase 1: A\n### Phase 2: B\n## Documentation updates\ntext"],
  ["orders before the phases", "# T\n## Early work\n- Create a branch\n## Phases\n### Phase 1: A\n### Phase 2: B"],
  [
    "the tasks that the phases count on from",
    "# T\n## Tasks\n- [ ] 1. a\n## Phase 2: B\n- [ ] 2. b\n## Phase 3: C\n- [ ] 3. c",
  ],
  [
    "the checkpoints that a schedule arranges",
    `# T\n## Checkpoint 1: A\n${prose}\n## Checkpoint 2: B\n${prose}\n## Timeline\n### Day 1: A\n### Day 2: B`,
  ],
  ["a first batch under another name", "# T\n## Start here: batch 1\nx\n## Batch 2: B\nx\n## Batch 3: C\nx"],
  ["the stages around lettered paths", "# T\n## Warm-up\nx\n## Tour\n### Path A: Add ink\n### Path B: Add paper"],
  [
    "a second series that only begins as the first does",
    "# T\n## Steps (web)\n### Step 1: Set up\n### Step 2: Cart\n## Steps (app)\n### Step 1: Set up\n### Step 2: Scan",
  ],
  ["a new file", "# T\n## Changes\n### `a.ts`\nx\n### `b.ts`\nx\n## Files\n- NEW: `src/c.ts`\n- `src/a.ts`"],
])("a reading that would leave out %s goes to the model", (_what, plan) => {
  expect(findSteps(plan)).toBeUndefined();
});

test.each([
  ["a plan with a log", "# T\n## Plan\n1. a\n2. b\n3. c\n## Progress updates\n### Update 1\nx\n### Update 2\nx", 3],
  ["details of a phase", "# T\n## Phases\n### Phase 1: A\n### Phase 2: Docs\n## Documentation updates\ntext", 2],
  ["a design before the phases", "# T\n## Module breakdown\ntext\n## Phases\n### Phase 1: A\n### Phase 2: B", 2],
  ["a scope in numbered pieces", "# T\n## In scope\n### 1) Add a till\ntext\n### 2) Add a log\ntext", 2],
  ["an order of delivery", "# T\n## Goal\ntext\n## Open items\ntext\n## Delivery order\n1. a\n2. b\n3. c", 3],
])("%s needs no model", (_what, plan, count) => expect(findSteps(plan)).toHaveLength(count));

test.each([
  [
    "the declared steps after a design in layers",
    `# T\n## Approach\n### Layer 1: Paper\n### Layer 2: Ink\n## Odd cases\n${prose}\n## Implementation steps\n1. a\n2. b`,
    ["a", "b"],
  ],
  [
    "a list of tasks over two short stages",
    `# T\n## Stage A: Trial\n## Stage B: Full run\n## Background\n${prose}\n## Tasks\n1. a\n2. b\n3. c`,
    ["a", "b", "c"],
  ],
  [
    "the files' sections over a short approach",
    `# T\n## Approach\n- Fake the till\n## Files to create\n### \`a.ts\`\n${prose}\n### \`b.ts\`\n${prose}`,
    ["`a.ts`", "`b.ts`"],
  ],
  [
    "tasks that follow the criteria with no heading",
    "# T\n## Acceptance criteria\n- It prints\n### Task 1: A\n- [ ] a\n### Task 2: B\n- [ ] b",
    ["Task 1: A", "Task 2: B"],
  ],
  [
    "tasks without the checklist of their phase",
    "# T\n## Work\n### Task 1: A\n### Task 2: B\n## Phase 3 exit checklist\n- [ ] It prints",
    ["Task 1: A", "Task 2: B"],
  ],
  [
    "a step whose title ends like a checkpoint's",
    "# T\n## 任务拆解\n### P1：打印\n### P2：保存检查点\n### P3：排队",
    ["P1：打印", "P2：保存检查点", "P3：排队"],
  ],
  ["sub-tasks behind a stray dash", "- [ ] 1. A\n\n-\n\n  - [ ] 1.1 B\n- [ ] 2. C", ["1. A", "2. C"]],
  [
    "named boxes without another checklist",
    "# T\n## Steps\n- [ ] Step 1: A\n- [ ] Step 2: B\n## Handoffs\n- [ ] Tell the shop",
    ["Step 1: A", "Step 2: B"],
  ],
  [
    "phases without the list of a later one",
    "# T\n## Phase 1: A\n## Phase 2: B\n## Phase 3: C (future)\n- Remove the fax\n- Remove the modem",
    ["Phase 1: A", "Phase 2: B"],
  ],
  [
    "phases without their order",
    "# T\n## Phase 1: A\n## Phase 2: B\n## Merge order\nA first.",
    ["Phase 1: A", "Phase 2: B"],
  ],
  [
    "headings that each list their own tasks",
    "# T\n## Areas\n### Till\nTasks:\n1. a\n2. b\n### Printer\nTasks:\n1. c\n2. d",
    ["Till", "Printer"],
  ],
  ["the plan without its report", "# T\n## Planned work\n- a\n- b\n## Completed work\n- Added a", ["a", "b"]],
  [
    "phases without their measures, in Italian",
    "# T\n## Fasi\n### Fase 1: A\n### Fase 2: B\n## Metriche di successo\n- [ ] Stampa",
    ["Fase 1: A", "Fase 2: B"],
  ],
  [
    "groundwork whose tasks the phases count on from",
    "# T\n## Groundwork: design\n### Task 1: A\n## Phase 2: B\n### Task 2: C\n## Phase 3: D\n### Task 3: E",
    ["Groundwork: design", "Phase 2: B", "Phase 3: D"],
  ],
  [
    "a list that runs on through sections, of which one has no boxes",
    "# T\n## Till\n1. [ ] a\n2. [ ] b\n## Printer\n3. c\n4. d",
    ["a", "b", "c", "d"],
  ],
  [
    "spec-kit's tasks as bare lines",
    "# T\n## Setup\nT001 Buy ink\n## Core\nT002 Print",
    ["T001 Buy ink", "T002 Print"],
  ],
  ["the numbered sections of a lone phase", "# T\n## Phase 1: A\n### 1.1 B\n### 1.2 C", ["1.1 B", "1.2 C"]],
  [
    "tasks that quote a Markdown file with code in it",
    "# T\n## Task 1: A\n```markdown\n## Use\n\n```\n## Receipt\n- [ ] x\n```\n```\n\n## Task 2: B",
    ["Task 1: A", "Task 2: B"],
  ],
  [
    "a task that was added later, at another level",
    "# T\n## Tasks\n### Task 1: A\n### Task 2: B\n## Deferred\nInk.\n## Task 3: C",
    ["Task 1: A", "Task 2: B", "Task 3: C"],
  ],
  [
    "steps that fall under a status line for want of a heading",
    "# T\n## Release status\n### 1. Till\n- [ ] Ring up\n### 2. Printer\n- [ ] Print",
    ["1. Till", "2. Printer"],
  ],
  ["the boxes of a scope, if there is nothing else", "## Goal\nPrint.\n## Scope\n- [ ] a\n- [ ] b", ["a", "b"]],
  ["tasks after what is built already", "# T\n## Already built\nA till.\n## Missing parts\n- [ ] 1. A", ["1. A"]],
  ["a checklist in Korean", "# T\n## 체크리스트\n- [ ] 인쇄\n- [ ] 대기열", ["인쇄", "대기열"]],
  ["a record of progress in Chinese", "# T\n## 里程碑\n1. 打印\n## 进度记录\n- [x] 驱动\n- [ ] 队列", ["队列"]],
  [
    "phases under their order, and not the notes beside them",
    "# T\n## Task order\n### Phase 1: A\n### Phase 2: B\n## Implementation notes\n- a\n- b",
    ["Phase 1: A", "Phase 2: B"],
  ],
  [
    "a last section that has tasks as the phases do",
    "# T\n## Phase 1: A\n### Tasks\n- [ ] a\n## Phase 2: B\n### Tasks\n- [ ] b\n## Release gate\n### Tasks\n- [ ] c",
    ["Phase 1: A", "Phase 2: B", "Release gate"],
  ],
  [
    "milestones that the progress has not all reached",
    "# T\n## Progress\n- [x] Read the code\n- [x] Milestone 1 begun\n## Milestone 1: A\n## Milestone 2: B",
    ["Milestone 1: A", "Milestone 2: B"],
  ],
  ["the steps of a lone task", "## Task 4: A\n- [ ] Step 1: a\n- [ ] Step 2: b", ["Step 1: a", "Step 2: b"]],
  [
    "the list under the only file",
    "# T\n## Fix\n### `till.ts`\n1. Round up\n2. Print\n### No other files change",
    ["Round up", "Print"],
  ],
  [
    "packages of tasks",
    "# T\n## Task Package A: Ink\n## Task Package B: Paper",
    ["Task Package A: Ink", "Task Package B: Paper"],
  ],
  [
    "milestones in the progress, and not the longer list for the first",
    "# T\n## Progress\n- [ ] Milestone 1: A\n- [ ] Milestone 2: B\n## Concrete steps\n1. a\n2. b\n3. c",
    ["Milestone 1: A", "Milestone 2: B"],
  ],
  [
    "boxed tests after phases that have boxes, but not a checklist",
    "# T\n## Phase 1: A\n- [ ] a\n## Phase 2: B\n- [ ] b\n## Final testing\n- [ ] c\n## Review checklist\n- [ ] d",
    ["Phase 1: A", "Phase 2: B", "Final testing"],
  ],
  [
    "the headings that divide a long checklist",
    `# T\n${["Till", "Printer", "Testing"].map((name) => `## ${name}\n${"- [ ] a\n".repeat(5)}`).join("")}`,
    ["Till", "Printer", "Testing"],
  ],
  ["the boxes of a short checklist", "# T\n## Till\n- [ ] a\n## Printer\n- [ ] b\n## App\n- [ ] c", ["a", "b", "c"]],
  [
    "milestones that are told twice",
    "# T\n## Plan of work\n### Milestone 1: A\n### Milestone 2: B\n## Concrete steps\n### Milestone 1: A\n### Milestone 2",
    ["Milestone 1: A", "Milestone 2: B"],
  ],
  ["sub-phases", "# Phase 5\n## Sub-Phase 1: A\n## Sub-Phase 2: B", ["Sub-Phase 1: A", "Sub-Phase 2: B"]],
  [
    "tasks without the remarks after them",
    "# T\n## Task 1: A\nx\n## Task 2: B\nx\n## Running the kiosk\nSee `bin/kiosk.sh`.",
    ["Task 1: A", "Task 2: B"],
  ],
  [
    "a task right below a quoted file that ends in a blank line",
    "# T\n## Task 1: A\n```md\nx\n\n```\n## Task 2: B\n\n```\nmake\n```\n\n## Task 3: C",
    ["Task 1: A", "Task 2: B", "Task 3: C"],
  ],
  ["weeks in Korean", "# T\n## 일정\n### 1주차: 인쇄\n### 2주차: 대기열", ["1주차: 인쇄", "2주차: 대기열"]],
  [
    "numbered tasks without a checklist of tests",
    "- [ ] 1. A\n- [ ] 2. B\n## Testing\n- [ ] It prints",
    ["1. A", "2. B"],
  ],
])("it reads %s", (_case, plan, steps) => expect(findSteps(plan)).toEqual(steps));

test.each([
  "Bug fix implementation steps",
  "Migration path",
  "What needs to be built",
  "Ordre d’exécution",
  "Orden de implementación",
  "Cambios necesarios",
  "Umsetzungsreihenfolge",
  "Порядок выполнения",
  "实施顺序建议",
])("%s is a title for the work", (title) => {
  expect(findSteps(`# T\n## Kiosk\n1. x\n2. y\n3. z\n## ${title}\n1. a\n2. b`)).toEqual(["a", "b"]);
});
