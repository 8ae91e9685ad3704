// Pi transpiles this file, and only from TypeScript do these imports always reach the running Pi's own modules.
// Everything else is prebuilt, because transpiling it would slow Pi's launch. So does each further import.
import type * as Fs from "node:fs";
import { createRequire } from "node:module";
import * as codingAgent from "@mariozechner/pi-coding-agent";
import * as tui from "@mariozechner/pi-tui";
import type * as Pack from "./pack.ts";

const ofHost: Record<string, unknown> = { "@mariozechner/pi-coding-agent": codingAgent, "@mariozechner/pi-tui": tui };
const dist = new URL("../dist/", import.meta.url);
const fromDisk = createRequire(dist);
let startedFrom: Pack.Pack | undefined;
const headerLength = 20;
const launchMs = 1000;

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

/** The part that the launch does not need is read soon after, since `pi update` may empty the folder at any time. */
export function readPack(file: string): Pack.Pack {
  const { openSync, readSync, fstatSync, closeSync }: typeof Fs = fromDisk("node:fs");
  const descriptor = openSync(new URL(file, dist), "r");
  const read = (length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes));
  };
  const [launchLength = 0, restLength = 0] = read(headerLength).toString().split(" ").map(Number);
  if (fstatSync(descriptor).size !== headerLength + launchLength + restLength) {
    closeSync(descriptor);
    throw new Error(`${file} is cut short.`);
  }
  let restBytes: Buffer | undefined;
  const rest = (): Buffer => {
    if (restBytes) return restBytes;
    restBytes = read(restLength);
    closeSync(descriptor);
    return restBytes;
  };
  // A failure comes again, and is reported, when a bundle is needed.
  setTimeout(() => Promise.resolve().then(rest).catch(String), launchMs).unref();
  return { forLaunch: read(launchLength), rest };
}

/** A pack begins with the bundle of pack.ts, which loads the others. Tests use `wrap` to reach the ports. */
export function start(pi: codingAgent.ExtensionAPI, pack: Pack.Pack, wrap?: Pack.Launch["wrap"]): void {
  const source = pack.forLaunch.toString("latin1", 0, pack.forLaunch.indexOf(0));
  const loader: Pack.Bundle = fromDisk("node:vm").runInThisContext(source);
  const module = { exports: {} as typeof Pack };
  loader(fromDisk, module);
  module.exports.startPack(pi, { pack, dist, wrap, require: (name) => ofHost[name] ?? fromDisk(name) });
  startedFrom = pack;
}
