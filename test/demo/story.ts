import type { Answer, ModelRequest } from "../support/scripted-model.ts";

export const project = {
  "package.json": { name: "shop", type: "module", scripts: { test: "node --test" } },
  "price.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
};

/** Typed one after another, these tell the whole story. */
export const commands = [
  "/planit Add percentage discounts",
  "/planit:write",
  '/planit:build auto --check "node --test"',
];

export const introduction = (
  folder: string,
) => `This is real Pi on a SCRIPTED MODEL: no AI and no API key, only canned replies.
Its tools really run, in the scratch repository ${folder}, which is removed when you leave.

The story plays by itself: ${commands.join(", ")}
`;

/** An extension that keeps the demo's instructions below the editor, where they cannot scroll away. */
export const hint = `export default (pi) => pi.on("session_start", (_event, { ui }) => ui.setWidget("demo", [
  "Scripted model. After the build, press F4 and try Review changes, Tests or Commit. Ctrl+d leaves.",
], { placement: "belowEditor" }));`;

const discount = (formula: string) =>
  `${project["price.js"]}export const discounted = (price, percent) => ${formula};\n`;
const discountTest = `import assert from "node:assert";
import test from "node:test";
import { discounted } from "./price.js";

test("10% off 200 is 180", () => assert.equal(discounted(200, 10), 180));
`;
const plan = `# Percentage discounts

A scripted plan.

### Step 1: Add discounted() to price.js

### Step 2: Test it in price.test.js
`;
const proposal = {
  summary: "One gap, one nicety",
  tiers: [
    {
      id: "P0",
      label: "Important",
      items: [{ title: "Reject a discount over 100%", detail: "price.js: it gives a negative price" }],
    },
    { id: "P1", label: "Optional", items: [{ title: "Round to whole cents" }] },
  ],
};

const bash = (command: string) => ({ tools: [["bash", { command }]] });
const write = (path: string, content: string) => ({ tools: [["write", { path, content }]] });

function carryOut(prompt: string) {
  let formula = "price * (1 - percent / 100)";
  if (prompt.includes("Round to")) formula = `Math.round(${formula} * 100) / 100`;
  if (prompt.includes("Reject a")) {
    formula = `{\n  if (percent > 100) throw new RangeError("percent");\n  return ${formula};\n}`;
  }
  const completions = [...prompt.matchAll(/todo (\w{8})\]/g)].map(([, id]) => ["todo", { action: "complete", id }]);
  return { tools: [...write("price.js", discount(formula)).tools, ...completions] };
}

/** For a prompt that holds these words, one answer for each round of tool calls. */
const scenes = (prompt: string, completeStep: Answer) => ({
  "Add percentage discounts": [
    bash("cat price.js"),
    write("price.js", discount("price - percent")),
    "The write was refused, as it should be while planning. I propose a `discounted()` function and a test.",
  ],
  "Build the plan": [write("price.js", discount("price - percent")), completeStep, "Step 1 is done."],
  "Go on with the plan": [write("price.test.js", discountTest), completeStep, "Step 2 is done."],
  "The work is not done": [
    write("price.js", discount("price * (1 - percent / 100)")),
    "I had subtracted the percentage as an amount. Fixed.",
  ],
  "Review the uncommitted": [bash("git diff"), `Two findings.\n\n\`\`\`plan\n${JSON.stringify(proposal)}\n\`\`\``],
  "Carry out exactly": [carryOut(prompt), "I changed price.js for the items that you chose."],
  "Run this project's tests": [bash("node --test"), "I ran `node --test`. Its output is above."],
  "Commit the current work": [
    bash("git add price.js price.test.js && git commit -m 'Add discounts'"),
    "Committed. Nothing was pushed.",
  ],
});

export function demoScript({ prompt, toolResults }: ModelRequest): Answer {
  if (prompt.startsWith("Write the plan")) return plan;
  const completeStep = { tools: [["todo", { action: "complete", id: /^- (\w{8}):/m.exec(prompt)?.[1] }]] };
  const scene = Object.entries(scenes(prompt, completeStep)).find(([words]) => prompt.includes(words))?.[1];
  const answer =
    scene?.[Math.min(toolResults.length, scene.length - 1)] ??
    "I have no lines for that. Use your own model to go further.";
  return typeof answer === "string" ? `[scripted] ${answer}` : answer;
}
