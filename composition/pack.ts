import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { CodeCache } from "../adapters/filesystem/code-cache.ts";
import type * as Extension from "../adapters/pi/extension.ts";
import type { Build } from "../adapters/pi/pi-session.ts";
import type * as Cadence from "./cadence.ts";

type Require = (name: string) => unknown;
export type Bundle = (require: Require, module: { exports: unknown }) => void;

/** A build. After this file's source come names and texts in turn, each between NULs. */
export interface Pack {
  /** The build's hash, and the bundles that a launch needs. */
  readonly forLaunch: Buffer;
  rest(): Buffer;
}

/** During an update the new pi-entry.ts hands this to the previous build, so its fields must keep their meaning. */
export interface Launch {
  readonly pack: Pack;
  readonly dist: URL;
  /** Gives the running Pi's modules, and what is on disk. */
  readonly require: Require;
  readonly wrap?: (build: Build) => Build;
}

/** Sessions share what is loaded until the build changes, as some libraries add signal listeners as they load. */
interface Loaded {
  readonly cache: CodeCache;
  readonly exports: Map<string, unknown>;
}

/** Registers the extension from the pack that esbuild.config.js writes. Bundles are compiled on first use. */
export function startPack(pi: ExtensionAPI, { pack, dist, require, wrap = (build) => build }: Launch): void {
  const textOf = (name: string): string => textIn(pack.forLaunch, name) ?? textIn(pack.rest(), name) ?? "";
  const hash = textOf("hash");
  const shared = globalThis as Record<symbol, Loaded | undefined>;
  const key = Symbol.for(`pi-cadence.pack.${hash}`);
  shared[key] ??= { cache: new CodeCache(dist, hash), exports: new Map() };
  const { cache, exports } = shared[key];

  const run = (name: string): unknown => {
    const bundle: Bundle = cache.compile(name, textOf(name)).runInThisContext();
    const module = { exports: {} };
    bundle(load, module);
    return module.exports;
  };
  const load: Require = (name) => {
    if (!name.startsWith("./")) return require(name);
    if (!exports.has(name)) exports.set(name, run(name));
    return exports.get(name);
  };

  const { registerExtension } = run("./pi-extension.cjs") as typeof Extension;
  const build: Build = (ports) => (load("./features.cjs") as typeof Cadence).createCadence(ports);
  registerExtension(pi, wrap(build));
}

function textIn(bytes: Buffer, name: string): string | undefined {
  const at = bytes.indexOf(`\0${name}\0`);
  const start = at + name.length + 2;
  return at < 0 ? undefined : bytes.toString("latin1", start, bytes.indexOf(0, start));
}
