import type { Answer, ModelRequest } from "../support/scripted-model.ts";

export const committedFiles = {
  "package.json": { name: "shop", type: "module", scripts: { test: "node --test" } },
  "price.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
};

export const uncommittedFiles = {
  "price.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price);\n",
  "price.test.js": `import assert from "node:assert";
import test from "node:test";
import { total } from "./price.js";

test("an empty basket costs nothing", () => assert.equal(total([]), 0));
`,
};

export const printModeArguments = ["-p", "/do-always chain review changes, tests, commit"];

export const introduction = (
  folder: string,
) => `This is real Pi on a SCRIPTED MODEL: no AI and no API key, only canned replies.
Its tools really run, in the scratch repository ${folder}, which is removed when you leave.

Press F4 for the tasks, or run: ${printModeArguments[1]}
Leave with ctrl+d.
`;

const bash = (command: string): Answer => ({ tools: [["bash", { command }]] });

/** For the prompt that starts with these words, one answer for each round of tool calls. */
const scenes: Record<string, Answer[]> = {
  "Review the uncommitted": [bash("git diff"), "`price.js:1` has lost its starting value, so an empty basket throws."],
  "Run this project's tests": [
    bash("node --test"),
    { tools: [["write", { path: "price.js", content: committedFiles["price.js"] }]] },
    bash("node --test"),
    "`node --test` failed on the empty basket. With the starting value back, it passes.",
  ],
  "Commit the current work": [
    bash("git add price.js price.test.js && git commit -m 'Test the empty basket'"),
    "Committed the new test. Nothing was pushed.",
  ],
};

export function demoScript({ prompt, toolResults }: ModelRequest): Answer {
  const scene = Object.entries(scenes).find(([start]) => prompt.startsWith(start))?.[1];
  const answer = scene?.[toolResults.length] ?? "I have lines only for Review changes, Tests and Commit.";
  return typeof answer === "string" ? `[scripted] ${answer}` : answer;
}
