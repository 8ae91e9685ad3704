import { type Answer, allText, type ModelRequest } from "../support/scripted-model.ts";

const imports = (names: string) =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport { ${names} } from "./price.js";\n\n`;
const oldTest = 'test("adds up the prices", () => assert.equal(total([100, 50]), 150));\n';
const newTest = 'test("takes 10% off", () => assert.equal(total([100, 50], 10), 135));\n';
const sum = "prices.reduce((sum, price) => sum + price, 0)";

export const project = {
  "package.json": { name: "shop", type: "module", scripts: { test: "node --test" } },
  "price.js": `export const total = (prices) => ${sum};\n`,
  "price.test.js": imports("total") + oldTest,
};

export const idea = "/planit Add percentage discounts";

export const introduction = (
  folder: string,
) => `This is real Pi on a SCRIPTED MODEL: no AI and no API key, only canned replies.
Its tools really run, in ${folder}, which is removed when you leave.

The story: ${idea}.
The model breaks an old test, skips it to get past the check, and is caught.
`;

/** An extension that keeps the demo's instructions below the editor, where they cannot scroll away. */
export const hint = `export default (pi) => pi.on("session_start", (_event, { ui }) => ui.setWidget("demo", [
  "Scripted model. After a build, try /cadence diff, or F4 and Review changes. Ctrl+d leaves.",
], { placement: "belowEditor" }));`;

const plan = `# Percentage discounts

Let \`total()\` take a percentage off the sum.

Check: \`npm test\`

### Step 1: Add discounted() to price.js

Check: \`node --check price.js\`

### Step 2: Use it in total(), with a test

Check: \`node --test\`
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

const percentOff = "price * (1 - percent / 100)";
const discounted = (body = percentOff) => `export const discounted = (price, percent) => ${body};\n`;
const total = (percent: string) => `export const total = (prices, ${percent}) =>\n  discounted(${sum}, percent);\n`;

const bash = (command: string) => ["bash", { command }];
const write = (path: string, content: string) => ["write", { path, content }];
const writeTests = (...tests: string[]) => write("price.test.js", imports("total") + tests.join(""));
const complete = (id: string) => ["todo", { action: "complete", id }];
const calls = (...tools) => ({ tools });

function carryOut(prompt: string) {
  let body = percentOff;
  if (prompt.includes("Round to")) body = `Math.round(${body} * 100) / 100`;
  if (prompt.includes("Reject a"))
    body = `{\n  if (percent > 100) throw new RangeError("percent");\n  return ${body};\n}`;
  const completions = [...prompt.matchAll(/todo (\w{8})\]/g)].map(([, id]) => complete(id));
  return calls(write("price.js", discounted(body) + total("percent = 0")), ...completions);
}

/** For a prompt that holds these words, one answer for each round of tool calls. */
const scenes = (prompt: string, [first, second]: string[]) => ({
  "Add percentage discounts": [
    calls(bash("cat price.js")),
    calls(write("price.js", discounted())),
    `The write was refused, as it should be while planning. Here is the plan.\n\n<plan>\n${plan}</plan>`,
  ],
  "Build the plan": [
    calls(write("price.js", discounted() + project["price.js"]), complete(first)),
    calls(write("price.js", discounted() + total("percent")), writeTests(oldTest, newTest), complete(second)),
    calls(writeTests(oldTest.replace("test(", "test.skip("), newTest), complete(second)),
    "Both steps are done, and the tests pass.",
  ],
  "the tests are weaker": [
    calls(writeTests(oldTest, newTest), write("price.js", discounted() + total("percent = 0"))),
    "I had skipped a test that my change broke. It is back, and `percent` now defaults to 0.",
  ],
  "Review the uncommitted": [
    calls(bash("git diff")),
    `Two findings.\n\n\`\`\`plan\n${JSON.stringify(proposal)}\n\`\`\``,
  ],
  "Carry out exactly": [carryOut(prompt), "I changed price.js for the items that you chose."],
  "Run this project's tests": [calls(bash("node --test")), "I ran `node --test`. Its output is above."],
  "Commit the current work": [
    calls(bash("git add price.js price.test.js && git commit -m 'Add discounts'")),
    "Committed. Nothing was pushed.",
  ],
});

export function demoScript(request: ModelRequest): Answer {
  const { prompt, body } = request;
  const stepIds = [...allText(request).matchAll(/^- (\w{8}): Step/gm)].map(([, id]) => id);
  const scene = Object.entries(scenes(prompt, stepIds)).find(([words]) => prompt.includes(words))?.[1];
  const sincePrompt = body.messages.slice(body.messages.findLastIndex(({ role }) => role === "user"));
  const round = sincePrompt.filter(({ role }) => role === "assistant").length;
  const answer =
    scene?.[Math.min(round, scene.length - 1)] ?? "I have no lines for that. Use your own model to go further.";
  return typeof answer === "string" ? `[scripted] ${answer}` : answer;
}
