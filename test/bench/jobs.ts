import { createHeadless } from "../../composition/testing.ts";
import { splitFollowUps } from "../../domain/follow-ups/candidates.ts";
import { planOf, planPath } from "../support/jobs.ts";
import { median, type Row } from "./measure.ts";

const streams = ["cadence-job", "cadence-todo", "planit", "cadence-briefing"];
const bytesOf = ({ session }) => streams.reduce((sum, stream) => sum + JSON.stringify(session.read(stream)).length, 0);

/** A model that needs one turn for each step, which is the most work for the engine. */
async function build(steps: number) {
  const plan = planOf(...Array.from({ length: steps }, (_, index) => `Do part ${index}`));
  const script = async (prompt: string, run) => {
    run.spend({ input: 100 });
    app.files.texts.set("/project/work", prompt);
    await app.todos.call({ action: "complete", id: /^- (\w{8})/m.exec(prompt)[1] });
    return "Done.";
  };
  const app = createHeadless({ script, files: { [planPath]: plan } });
  await app.plan.action("resume", "1");
  const { status } = await app.plan.build();
  if (status !== "unverified") throw new Error(`The build is ${status}.`);
  return app;
}

async function todos(count: number) {
  const app = createHeadless();
  for (let index = 0; index < count; index++) {
    const { event } = await app.todos.call({ action: "create", text: `Todo ${index}` });
    await app.todos.call({ action: "complete", id: event.id });
  }
  return app;
}

async function tenfold(what: string, size: number, work): Promise<Row[]> {
  const times = [[], []];
  const bytes = [];
  for (let round = 0; round < 8; round++) {
    for (const [index, count] of [size, 10 * size].entries()) {
      const start = performance.now();
      const app = await work(count);
      if (round > 0) times[index].push(performance.now() - start);
      bytes[index] = bytesOf(app);
    }
  }
  const label = `${10 * size} against ${size} ${what}`;
  return [
    { what: `Time for ${label}`, ours: median(times[1]), baseline: median(times[0]), unit: "ms", target: 12 },
    { what: `Stored for ${label}`, ours: bytes[1], baseline: bytes[0], unit: "bytes", target: 12 },
  ];
}

export async function jobs(): Promise<Row[]> {
  const start = performance.now();
  splitFollowUps(`Done.\n\`\`\`followups\n- ${"*".repeat(100_000)}\n\`\`\``);
  const asterisks = { what: "Reading a follow-up of 100,000 asterisks", ours: performance.now() - start, unit: "ms" };
  return [
    ...(await tenfold("steps of a build", 20, build)),
    ...(await tenfold("steps of a build", 100, build)),
    ...(await tenfold("todos", 1000, todos)),
    asterisks,
  ];
}
