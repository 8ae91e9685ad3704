// An agent on the `ai` package, with plan mode, todos and chains from pi-cadence. Pi is not involved.
// Run it in an empty folder: it writes greeting.txt, a plan under .agent and a chain's report.
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { generateText, jsonSchema, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createCadence, FunctionAgent, todoTool } from "pi-cadence";

const tools = {
  todo: { ...todoTool, run: (input) => cadence.todos.call(input) },
  write: {
    description: "Write a file",
    parameters: { type: "object", properties: { path: { type: "string" }, text: { type: "string" } } },
    run: ({ path, text }) => writeFileSync(path, text) ?? { text: `Wrote ${path}.` },
  },
};

const messages = [];
const agent = new FunctionAgent(async ({ prompt, briefing, permit, spend, proceed }) => {
  for (const content of [prompt, briefing]) if (content) messages.push({ role: "user", content });
  const gated = Object.entries(tools).map(([name, { description, parameters, run }]) => {
    const execute = async (input) => {
      const { text, reason } = (await permit(name, input)) ?? (await run(input));
      console.log(`  ${name}: ${text ?? reason}`);
      return text ?? reason;
    };
    return [name, tool({ description, inputSchema: jsonSchema(parameters), execute })];
  });
  const result = await generateText({
    model,
    messages,
    tools: Object.fromEntries(gated),
    onStepFinish: ({ usage }) => spend({ input: usage.inputTokens, output: usage.outputTokens }),
    stopWhen: () => !proceed(),
  });
  messages.push(...result.response.messages);
  return result.text;
});

const cadence = createCadence({
  agent,
  project: { cwd: process.cwd(), agentDir: resolve(".agent"), homeDir: homedir(), isTrusted: () => true },
  ui: { notify: (message) => console.log(message), setWidget() {}, setStatus() {} },
});

// The library's test model, on a script. Put a real provider's model here.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const said = JSON.stringify(prompt.slice(prompt.findLastIndex(({ role }) => role !== "user") + 1));
    const call = (toolName, input) => ({
      type: "tool-call",
      toolCallId: toolName,
      toolName,
      input: JSON.stringify(input),
    });
    const write = call("write", { path: "greeting.txt", text: "Hello\n" });
    const id = /(\w{8}): Step 1/.exec(said)?.[1];
    const text = said.includes("Write the plan") ? "# Greeting\n\n### Step 1: Write greeting.txt\n" : "Done.";
    const calls = id || said.includes("Add a greeting") ? [write] : [];
    if (id) calls.push(call("todo", { action: "complete", id }));
    return {
      content: calls.length > 0 ? calls : [{ type: "text", text }],
      finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
      usage: { inputTokens: { total: 100 }, outputTokens: { total: 10 } },
      warnings: [],
    };
  },
});

mkdirSync(".agent", { recursive: true });
writeFileSync(".agent/do-always.json", JSON.stringify({ chains: { ship: ["Tests", "Readme"] } }));

await cadence.plan.command("Add a greeting");
await cadence.plan.action("write", "");
const { status, steps } = await cadence.plan.build({ check: "grep Hello greeting.txt" });
console.log(`${status}: ${steps.flatMap(({ files }) => files.map(({ path }) => path))}`);
await cadence.plan.action("exit", "");
await cadence.tasks.runChain("ship");
