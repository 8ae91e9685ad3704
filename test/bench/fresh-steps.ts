import { createWorld, newPi } from "../support/pi.ts";
import { allText } from "../support/scripted-model.ts";
import type { Row } from "./measure.ts";

const stepCount = 20;
const numbers = Array.from({ length: stepCount }, (_, index) => index + 1);
const detail = "Change the module as its neighbours were changed, keep its interface, and cover it with a test. ";
const plan = `# Port\n\n${numbers.map((n) => `### Step ${n}: Port module ${n}\n${detail.repeat(3)}\n`).join("\n")}`;

/** Three requests a step: it reads a file, writes one, and completes the step with a note. */
function builder() {
  let requests = 0;
  return (request) => {
    const [step, stage] = [Math.floor(requests / 3) + 1, requests++ % 3];
    if (step > stepCount) return "Done.";
    const [, id] = new RegExp(`- (\\w{8}): Step ${step}:`).exec(allText(request));
    const completion = [
      ["todo", { action: "add", id, text: detail }],
      ["todo", { action: "complete", id }],
    ];
    const calls = [[["read", { path: `old/${step}.txt` }]], [["write", { path: `new/${step}.txt`, content: detail }]]];
    return { tools: calls[stage] ?? completion };
  };
}

/** A request's uncached part starts at the first message that the request before it did not have in that place. */
async function charactersSent(flag: string, outputBytes: number) {
  const source = (n: number) => `${`${n}`.padEnd(99, "x")}\n`.repeat(outputBytes / 100);
  const files = { "plan.md": plan, ...Object.fromEntries(numbers.map((n) => [`old/${n}.txt`, source(n)])) };
  const world = await createWorld(newPi, { script: builder(), files, settings: { compaction: { enabled: false } } });
  const { stderr } = await world.run("-p", `/planit:build plan.md ${flag} --check true`);
  if (!stderr.includes("The build is done")) throw new Error(stderr);
  const sent = world.requests.map(({ body }) => [body.tools, ...body.messages].map((part) => JSON.stringify(part)));
  const uncached = sent.map((parts, index) =>
    parts.slice(parts.findIndex((part, at) => part !== sent[index - 1]?.[at])),
  );
  return { all: sent.flat().join("").length, uncached: uncached.flat().join("").length };
}

export async function freshSteps() {
  const rows: Row[] = [];
  for (const kilobytes of [20, 1]) {
    const ours = await charactersSent("--fresh-steps", kilobytes * 1000);
    const baseline = await charactersSent("", kilobytes * 1000);
    const what = `${stepCount} steps with ${kilobytes} KB of tool output each, fresh steps against in place`;
    const target = kilobytes === 20 ? 0.3 : undefined;
    rows.push(
      { what: `Sent in ${what}`, ours: ours.all, baseline: baseline.all, unit: "characters", target },
      { what: `Uncached in ${what}`, ours: ours.uncached, baseline: baseline.uncached, unit: "characters" },
    );
  }
  return rows;
}
