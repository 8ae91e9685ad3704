import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, parse } from "node:path";
import { build } from "esbuild";

const common = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };
const forPi = {
  ...common,
  format: "cjs",
  mainFields: ["module", "main"],
  external: ["@mariozechner/*", "nodegit"],
  // As literals, the patterns that a library does not use are left out. Each would take time to build.
  supported: { "dynamic-import": false, "regexp-unicode-property-escapes": true },
  // write-file-atomic mixes this into the names of its temporary files.
  define: { __filename: '"pi.pack"' },
  minify: true,
  write: false,
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  // Each bundle is a function of `require`, so that composition/pack.ts can hand it the running Pi's modules.
  banner: { js: "(function (require, module) {" },
  footer: { js: "})" },
};

/** What the source loads with import() gets a bundle of its own, which Pi's launch never compiles. */
const lazyEntries = {};
const splitLazy = {
  name: "split-lazy",
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import" || forPi.external.includes(path)) return undefined;
      const name = `lazy-${parse(path).name}`;
      const file = (await resolve(path, { kind: "import-statement", resolveDir })).path;
      if ((lazyEntries[name] ?? file) !== file) throw new Error(`Rename ${file}: ${lazyEntries[name]} has its name.`);
      lazyEntries[name] = file;
      return { path: `./${name}.cjs`, external: true };
    }),
};

/** jsonc-parser and fastest-levenshtein build tables as they load, which a bundle that never reads them can leave out. */
const dropUnused = {
  name: "drop-unused",
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: /string-intern|^fastest-levenshtein$/ }, async ({ path, kind, resolveDir, pluginData }) => {
      const found = pluginData ? undefined : await resolve(path, { kind, resolveDir, pluginData: "resolving" });
      return found && { path: found.path, sideEffects: false };
    }),
};

const forLaunch = ["pi-extension", "lazy-shortcut-keys"];

/** The bundles as one text, in the layout that composition/pi-entry.ts and pack.ts read. */
function packed(loader, bundles) {
  // esbuild leaves regular expressions as they are, and one wide character doubles the size of the source in memory.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const ascii = (text) => text.replace(/[\0\u0080-\uffff]/g, escaped);
  const named = (isForLaunch) =>
    bundles
      .filter(({ path }) => forLaunch.includes(parse(path).name) === isForLaunch)
      .map(({ path, text }) => `\0./${parse(path).base}\0${ascii(text)}\0`)
      .join("");
  const [early, rest] = [named(true), named(false)];
  const hash = createHash("sha256").update(loader.text).update(early).update(rest).digest("hex").slice(0, 16);
  const launch = `${ascii(loader.text)}\0hash\0${hash}\0${early}`;
  return { hash, pack: `${launch.length} ${rest.length}`.padEnd(20) + launch + rest };
}

/** A Pi that starts meanwhile reads the old file or the new one, and never a part. */
function replaceFile(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, text);
  renameSync(`${file}.${process.pid}`, file);
}

const entryPoints = { "pi-extension": "adapters/pi/extension.ts", features: "composition/cadence.ts" };
const main = await build({ ...forPi, entryPoints, plugins: [splitLazy, dropUnused] });
const lazy = await build({ ...forPi, entryPoints: lazyEntries, plugins: [dropUnused] });
const loader = await build({ ...forPi, entryPoints: ["composition/pack.ts"] });
const { hash, pack } = packed(loader.outputFiles[0], [...main.outputFiles, ...lazy.outputFiles]);
replaceFile("dist/pi.pack", pack);
for (const name of readdirSync("dist")) {
  if (name.endsWith(".cache") && !name.includes(hash)) rmSync(`dist/${name}`, { force: true });
}
// `pi update` empties a clone of all but its sources and .git. A Pi that starts meanwhile uses this copy.
if (statSync(".git", { throwIfNoEntry: false })?.isDirectory()) replaceFile(".git/pi-cadence.pack", pack);

// Pi has no use for the library, and a launch that has to build should not wait for it.
if (!process.argv.includes("--pi-only")) {
  rmSync("dist/library", { recursive: true, force: true });
  await build({
    ...common,
    entryPoints: ["composition/index.ts", "composition/domain.ts", "composition/testing.ts"],
    outdir: "dist/library",
    format: "esm",
    splitting: true,
    packages: "external",
  });
}
