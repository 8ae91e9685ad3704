// Draws the manual's pictures from the screen of real Pi, as it plays the demo's story.
import { join } from "node:path";
import { keys } from "../support/keys.ts";
import { createWorld, newPi, packageRoot } from "../support/pi.ts";
import { cleanUp, sleep, writeFiles } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";
import { demoScript, idea, project } from "./story.ts";
import { svgOf } from "./svg.ts";

async function capture(name: string, shown: string, title: string) {
  await terminal.see(shown);
  await sleep(500);
  writeFiles(join(packageRoot, "docs/pictures"), { [`${name}.svg`]: svgOf(terminal, `${title}, on a scripted model`) });
  console.log(terminal.screen());
}

const script = async (request) => {
  const isAtFailure = request.toolResults.at(-1)?.includes("stays open");
  await (isAtFailure ? capture("build", "Building", "A step whose check has failed") : sleep(400));
  return demoScript(request);
};
const world = await createWorld(newPi, { script, files: project, settings: { theme: "dark" } });
world.env.COLORTERM = "truecolor";
const terminal = await startTerminal(world, { columns: 92, rows: 32 });
try {
  await terminal.submit(idea);
  await capture("review", "keep planning", "The review of a plan");
  await terminal.press(keys.enter);
  await capture("receipt", "The build is done", "The receipt of a build");
  await terminal.submit("/cadence diff");
  await capture("diff", "+export const discounted", "The changes of a build");
} finally {
  await cleanUp();
}
