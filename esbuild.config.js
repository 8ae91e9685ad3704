import { build } from "esbuild";

// One CommonJS file that Node loads as it is. It exports a function of `require`, so that
// composition/pi-entry.ts can hand it the running Pi's modules in place of any copy on disk.
await build({
  entryPoints: ["composition/pi-extension.ts"],
  outfile: "dist/pi-extension.cjs",
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["@mariozechner/*", "nodegit"],
  supported: { "dynamic-import": false },
  minifyWhitespace: true,
  minifySyntax: true,
  banner: { js: "module.exports = (require) => { const module = { exports: {} };" },
  footer: { js: "return module.exports; };" },
  logLevel: "warning",
});
