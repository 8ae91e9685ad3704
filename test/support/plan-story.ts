import type { Answer, ModelRequest } from "./scripted-model.ts";

export const planText = "# Greeting $&\n\n### Step 1: Write one.txt\n\n### Step 2: Write two.txt\n";
export const check = "cat one.txt two.txt fixed.txt";

const write = (path: string): [string, object] => ["write", { path, content: "text\n" }];

/** A model that tries to write while planning, does one step a turn, and repairs the check when asked. */
export function planStory({ prompt, toolResults }: ModelRequest): Answer {
  if (prompt.startsWith("Write the plan")) return planText;
  if (toolResults.length > 0) return "Done.";
  const [, id, path] = /^- (\w{8}): Step \d: Write (\S+)/m.exec(prompt) ?? [];
  if (id) return { tools: [write(path), ["todo", { action: "complete", id }]] };
  if (prompt.startsWith("The work is not done")) return { tools: [write("fixed.txt")] };
  return {
    tools: [write("early.txt"), ["bash", { command: "touch early.txt" }], ["bash", { command: "cat README.md" }]],
  };
}
