// Real Pi with the package, in a scratch repository, on a scripted model. Arguments are passed on to Pi.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWorld, oldPi } from "../support/pi.ts";
import { cleanUp, writeFiles } from "../support/scratch.ts";
import { committedFiles, demoScript, introduction, printModeArguments, uncommittedFiles } from "./story.ts";

const world = await createWorld(oldPi, { script: demoScript, files: committedFiles });
writeFiles(world.cwd, uncommittedFiles);
const given = process.argv.slice(2);
const args = given.length > 0 || process.stdin.isTTY ? given : printModeArguments;

console.log(introduction(world.cwd));
const env = { ...world.env, TERM: process.env.TERM ?? world.env.TERM, COLORTERM: process.env.COLORTERM ?? "" };
const stdin = process.stdin.isTTY ? "inherit" : "ignore";
const pi = spawn(oldPi.node, [oldPi.cli, ...args], { cwd: world.cwd, env, stdio: [stdin, "inherit", "inherit"] });
[process.exitCode] = await once(pi, "close");
await cleanUp();
