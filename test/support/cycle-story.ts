import { type Answer, allText, type ModelRequest } from "./scripted-model.ts";

const names = ["one", "two", "three", "four", "five"];

export const cyclePlan = `# Five files\n\nCheck: \`cat ${names.map((name) => `${name}.txt`).join(" ")}\`\n\n${names
  .map((name, index) => `### Step ${index + 1}: Write ${name}.txt\n\nCheck: \`test -f ${name}.txt\`\n`)
  .join("\n")}`;

export const presenting = (plan = cyclePlan) => `Here is the plan.\n\n<plan>\n${plan}</plan>`;

/** A model that presents a plan of five checked steps, and then needs one reply for each. */
export function cycleStory(request: ModelRequest): Answer {
  const steps = [...request.prompt.matchAll(/^- (\w{8}): Step \d: Write (\S+)/gm)];
  if (steps.length === 0) return presenting();
  const [, id, path] = steps.find(([, each]) => !allText(request).includes(`Completed todo ${each}`)) ?? [];
  if (!id) return "All five are written.";
  return {
    tools: [
      ["write", { path, content: "text\n" }],
      ["todo", { action: "complete", id }],
    ],
  };
}
