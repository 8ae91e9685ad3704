import { createWorld, hosts, newPi, type World } from "../support/pi.ts";
import { check, planStory } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { brokenPrefixes } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";
import type { Row } from "./measure.ts";

const sizeOf = ({ body }) => JSON.stringify([body.messages, body.tools]).length;

const senders = {
  async terminal(world: World) {
    const terminal = await startTerminal(world);
    await terminal.submit("hello");
    await terminal.see("Reply to");
  },
  RPC: (world: World) => startRpc(world).turn("hello"),
  print: (world: World) => world.run("-p", "hello"),
};

async function addedCharacters(host, send) {
  const sizes = [];
  for (const settings of [{}, { packages: [] }]) {
    const world = await createWorld(host, { settings });
    await send(world);
    sizes.push(sizeOf(world.requests[0]));
  }
  return sizes[0] - sizes[1];
}

/** Planning, writing, a build with a repair, a change to the todos, leaving, and two follow-ups. */
async function wholeCycle(host) {
  const script = (request) =>
    /^(thanks|Tidy)/.test(request.prompt) ? "Done.\n```followups\n- Tidy\n```" : planStory(request);
  const world = await createWorld(host, {
    script,
    planConfig: { check },
    settings: { piAutoprompt: { timeoutSeconds: 1, maxTurns: 2 } },
  });
  const terminal = await startTerminal(world);
  const steps = [
    ["/planit look", "Done."],
    ["/planit:write", "Plan saved"],
    ["/planit:build auto", "The build is done"],
    ["/todos add more", "Created todo"],
    ["/planit:exit", "Plan mode is off"],
    ["thanks", "(maxTurns)"],
  ];
  for (const [typed, shown] of steps) await terminal.submit(typed).then(() => terminal.see(shown));
  return world.requests;
}

async function firstBuildRequest(how: string) {
  const talk = "Some findings, as long as a model's usually are. ".repeat(30);
  const world = await createWorld(newPi, {
    script: (request) => (request.prompt.startsWith("Question") ? talk : planStory(request)),
  });
  await world.run(
    "-p",
    "/planit",
    ...Array.from({ length: 50 }, (_, n) => `Question ${n}`),
    "/planit:write",
    `/planit:build ${how}`,
  );
  return sizeOf(world.requests.find(({ prompt }) => prompt.startsWith("Build the plan")));
}

export async function requests() {
  const rows: Row[] = [];
  for (const host of hosts.toReversed()) {
    for (const [mode, send] of Object.entries(senders)) {
      rows.push({
        what: `Added to an ordinary request, ${host.name}, ${mode}`,
        ours: await addedCharacters(host, send),
        unit: "characters",
        target: 900,
      });
    }
    const cycle = await wholeCycle(host);
    rows.push({
      what: `Broken cache prefixes in a cycle of ${cycle.length} requests, ${host.name}`,
      ours: brokenPrefixes(cycle),
      unit: "",
      target: 0,
    });
  }
  const [ours, baseline] = [await firstBuildRequest("fresh"), await firstBuildRequest("auto")];
  return [
    ...rows,
    { what: "First build request after 50 planning turns, fresh against in place", ours, baseline, unit: "characters" },
  ];
}
