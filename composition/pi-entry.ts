// Pi transpiles this file, and only from TypeScript do these imports always reach the running Pi's own modules.
// Everything else is prebuilt, because transpiling it would slow Pi's launch. So does each further import.
import { createRequire } from "node:module";
import * as codingAgent from "@mariozechner/pi-coding-agent";
import * as tui from "@mariozechner/pi-tui";
import type * as Pack from "./pack.ts";

const ofHost: Record<string, unknown> = { "@mariozechner/pi-coding-agent": codingAgent, "@mariozechner/pi-tui": tui };
const dist = new URL("../dist/", import.meta.url);
const fromDisk = createRequire(dist);
let startedFrom: string | undefined;

/** Pi exits if this throws, so an install that does not work is reported from inside the session. */
export default async function piCadence(pi: codingAgent.ExtensionAPI): Promise<void> {
  try {
    start(pi, readPack("pi.pack"));
  } catch (error) {
    const recovery = await import("./recovery.ts").catch(() => undefined);
    if (recovery) recovery.recover(pi, (file) => start(pi, readPack(file)));
    // The whole folder is gone while npm replaces it, but Pi 1 remembers this function for the next session.
    else if (startedFrom) start(pi, startedFrom);
    else throw error;
  }
}

/** All bundles are read at launch, so that a session needs nothing from a folder that `pi update` may empty. */
export function readPack(file: string): string {
  const text: string = fromDisk("node:fs").readFileSync(new URL(file, dist), "latin1");
  if (!text.endsWith("})\n\0")) throw new Error(`${file} is cut short.`);
  return text;
}

/** A pack begins with the bundle of pack.ts, which loads the others. Tests use `wrap` to reach the ports. */
export function start(pi: codingAgent.ExtensionAPI, text: string, wrap?: Pack.Launch["wrap"]): void {
  const loader: Pack.Bundle = fromDisk("node:vm").runInThisContext(text.slice(0, text.indexOf("\0")));
  const module = { exports: {} as typeof Pack };
  loader(fromDisk, module);
  module.exports.startPack(pi, { text, dist, wrap, require: (name) => ofHost[name] ?? fromDisk(name) });
  startedFrom = text;
}
