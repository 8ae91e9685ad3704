// Real Pi with the package, in a scratch repository, on a scripted model. Without a terminal it runs in print mode.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWorld, oldPi } from "../support/pi.ts";
import { cleanUp, sleep, writeFiles } from "../support/scratch.ts";
import { demoScript, hint, idea, introduction, project } from "./story.ts";

const isWatched = process.stdin.isTTY && process.stdout.isTTY;
const script = (request) => {
  const answer = demoScript(request);
  if (!isWatched && request.toolResults.length > 0) {
    console.log(`  tool result: ${request.toolResults.at(-1).split("\n")[0].slice(0, 110)}`);
  }
  return sleep(isWatched ? 700 : 0).then(() => answer);
};
const world = await createWorld(oldPi, { script, files: project });
writeFiles(world.agentDir, { "extensions/hint.ts": hint });
console.log(introduction(world.cwd));

const env = { ...world.env, TERM: process.env.TERM ?? world.env.TERM, COLORTERM: process.env.COLORTERM ?? "" };
const stdio = [isWatched ? "inherit" : "ignore", "inherit", "inherit"];
const args = isWatched ? [idea] : ["-p", idea, "/planit:build"];
const pi = spawn(oldPi.node, [oldPi.cli, ...args], { cwd: world.cwd, env, stdio });
[process.exitCode] = await once(pi, "close");
await cleanUp();
