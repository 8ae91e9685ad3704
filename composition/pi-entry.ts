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
const launchMs = 150;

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

/** What the launch does not need is read just after it, from the file that is open: `pi update` may empty the folder. */
export function readPack(file: string): Pack.Pack {
  const fs: typeof Fs = fromDisk("node:fs");
  const descriptor = fs.openSync(new URL(file, dist), "r");
  const fill = (bytes: Buffer, position: number): Buffer =>
    bytes.subarray(0, fs.readSync(descriptor, bytes, { position }));
  const [launchLength = 0, restLength = 0] = fill(Buffer.alloc(headerLength), 0).toString().split(" ").map(Number);
  const restStart = headerLength + launchLength;
  if (fs.fstatSync(descriptor).size !== restStart + restLength) {
    fs.closeSync(descriptor);
    throw new Error(`${file} is cut short.`);
  }
  let restOfPack: Buffer | undefined;
  const rest = (): Buffer => {
    if (restOfPack) return restOfPack;
    restOfPack = fill(Buffer.allocUnsafe(restLength), restStart);
    fs.closeSync(descriptor);
    return restOfPack;
  };
  // A throw in a timer would end Pi. The first use reads again, and reports the failure.
  setTimeout(
    () =>
      Promise.resolve()
        .then(rest)
        .catch(() => undefined),
    launchMs,
  ).unref();
  return { forLaunch: fill(Buffer.allocUnsafe(launchLength), headerLength), rest };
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
