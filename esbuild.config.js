import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { parse } from "node:path";
import { build } from "esbuild";

const common = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };
const forPi = {
  ...common,
  format: "cjs",
  mainFields: ["module", "main"],
  external: ["@mariozechner/*", "nodegit"],
  supported: { "dynamic-import": false },
  minify: true,
};

/** What the source loads with import() gets a file of its own, which Pi's launch never reads. */
const lazyEntries = {};
const splitLazy = {
  name: "split-lazy",
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import" || forPi.external.includes(path)) return undefined;
      const { name } = parse(path);
      lazyEntries[name] = (await resolve(path, { kind: "import-statement", resolveDir })).path;
      return { path: `./lazy/${name}.cjs`, external: true };
    }),
};

rmSync("dist/library", { recursive: true, force: true });
mkdirSync("dist", { recursive: true });

async function bundle(entry, file, options) {
  const { outputFiles } = await build({
    ...forPi,
    entryPoints: [entry],
    plugins: [splitLazy],
    write: false,
    ...options,
  });
  // esbuild leaves regular expressions as they are, and one wide character doubles the size of the source in memory.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped));
}

// All that a launch reads. It exports a function of `require`, so that composition/pi-entry.ts can hand it
// the running Pi's modules in place of any copy on disk.
await bundle("adapters/pi/extension.ts", "dist/pi-extension.cjs", {
  // The parentheses make V8 compile the function at once, which gets it into Node's compile cache.
  banner: { js: "module.exports = (function (require) { const module = { exports: {} };" },
  footer: { js: "return module.exports; });" },
});
await bundle("composition/cadence.ts", "dist/features.cjs");
await build({ ...forPi, entryPoints: lazyEntries, outdir: "dist/lazy", outExtension: { ".js": ".cjs" } });

await build({
  ...common,
  entryPoints: ["composition/index.ts", "composition/domain.ts", "composition/testing.ts"],
  outdir: "dist/library",
  format: "esm",
  splitting: true,
  packages: "external",
});
