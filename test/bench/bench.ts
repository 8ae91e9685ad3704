// npm run bench [-- name ...]
import { cpus } from "node:os";
import { cleanUp } from "../support/scratch.ts";
import { launch } from "./launch.ts";
import type { Benchmark, Row } from "./measure.ts";
import { selector } from "./selector.ts";

const benchmarks: Record<string, Benchmark> = { launch, selector };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
const unknown = names.find((name) => !(name in benchmarks));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(benchmarks).join(", ")}.`);

function print({ what, ours, baseline, unit, target }: Row) {
  const amount = (value?: number) =>
    value === undefined ? "" : `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`.trim();
  const score = baseline === undefined ? ours : ours / baseline;
  const ratio = baseline === undefined ? "" : `${score.toFixed(2)}x`;
  const verdict = target === undefined ? "" : `${target}${ratio && "x"}: ${score <= target ? "met" : "MISSED"}`;
  if (score > target) process.exitCode = 1;
  console.log(`| ${[what, amount(ours), amount(baseline), ratio, verdict].join(" | ")} |`);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
console.log("| What | pi-cadence | Baseline | Ratio | Target |\n|---|---|---|---|---|");
for (const name of names) (await benchmarks[name]().finally(cleanUp)).forEach(print);
