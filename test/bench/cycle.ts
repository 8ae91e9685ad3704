import { cycleStory } from "../support/cycle-story.ts";
import { acting, planOf, planPath } from "../support/jobs.ts";
import { keys } from "../support/keys.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { brokenPrefixes } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";
import { median, type Row } from "./measure.ts";

const idea = "five files";

/** From the first command to done, for a plan of five checked steps. Every key that is sent is counted. */
async function fromIdeaToDone(host: (typeof hosts)[number]): Promise<Row[]> {
  const world = await createWorld(host, { script: cycleStory });
  const terminal = await startTerminal(world, { columns: 80, rows: 24 });
  let keystrokes = 0;
  const press = (...pressed: string[]) => {
    keystrokes += pressed.length;
    return terminal.press(...pressed);
  };
  await press(...`/planit ${idea}`, keys.enter);
  await terminal.see("esc keep planning");
  await press(keys.enter);
  await terminal.see("Build done");
  const what = (measure: string) => `From an idea to five checked steps, ${host.name}: ${measure}`;
  return [
    { what: what("keystrokes besides the idea"), ours: keystrokes - idea.length, unit: "" },
    { what: what("requests"), ours: world.requests.length, unit: "", target: 7 },
    { what: what("broken prefixes"), ours: brokenPrefixes(world.requests), unit: "", target: 0 },
  ];
}

/** Processor time of a headless build that ticks its plan, with one step a turn and 20 ms on the clock for each. */
async function timeToBuild(steps: number) {
  const plan = planOf(...Array.from({ length: steps }, (_, n) => `part ${n}`));
  const ids = [];
  const step = (hands) => {
    if (ids.length === 0)
      ids.push(
        ...hands.app
          .openTodos()
          .map(({ id }) => id)
          .reverse(),
      );
    hands.app.clock.advance(20);
    return hands.complete(ids.pop());
  };
  const app = acting([step], { files: { [planPath]: plan } });
  const before = process.cpuUsage();
  await app.planit("build", `${planPath} --no-check`);
  const { user, system } = process.cpuUsage(before);
  if (app.files.texts.get(planPath).match(/✅/g)?.length !== steps) throw new Error(app.lastSaid());
  return user + system;
}

async function growth(): Promise<Row> {
  const ratios = [];
  await timeToBuild(300);
  for (let round = 0; round < 5; round++) ratios.push((await timeToBuild(300)) / (await timeToBuild(30)));
  return { what: "A build that ticks 300 steps, against 30", ours: median(ratios), unit: "times the time", target: 12 };
}

export async function cycle() {
  const rows = [await growth()];
  for (const host of hosts) rows.push(...(await fromIdeaToDone(host)));
  return rows;
}
