// npm run bench [-- name ...]
import { cpus } from "node:os";
import { cleanUp } from "../support/scratch.ts";
import { measureBashPolicy } from "./bash-policy.ts";
import { chainGap } from "./chain-gap.ts";
import { checkpoints } from "./checkpoints.ts";
import { commits } from "./commits.ts";
import { cycle } from "./cycle.ts";
import { features } from "./features.ts";
import { freshSteps } from "./fresh-steps.ts";
import { jobs } from "./jobs.ts";
import { launch } from "./launch.ts";
import type { Benchmark, Row } from "./measure.ts";
import { memory } from "./memory.ts";
import { measurePlans } from "./plans.ts";
import { measureProposals } from "./proposals.ts";
import { requests } from "./requests.ts";
import { sandbox } from "./sandbox.ts";
import { selector } from "./selector.ts";
import { sessions } from "./sessions.ts";

async function parsers() {
  return Object.entries({
    "Judging a command": measureBashPolicy(),
    "Reading a proposal": measureProposals(),
    "Reading and ticking a plan": measurePlans(),
  }).flatMap(([what, times]) => [
    {
      what: `${what}, corpus median`,
      ours: times.medianMicroseconds,
      unit: "µs",
      target: what.startsWith("Judging") ? 50 : undefined,
    },
    { what: `${what} ten times as long`, ours: times.tenTimesLongerRatio, unit: "times the time" },
  ]);
}

const benchmarks: Record<string, Benchmark> = {
  launch,
  selector,
  commits,
  checkpoints,
  sandbox,
  jobs,
  cycle,
  freshSteps,
  sessions,
  requests,
  chainGap,
  memory,
  features,
  parsers,
};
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
for (const name of names) {
  try {
    (await benchmarks[name]().finally(cleanUp)).forEach(print);
  } catch (error) {
    // The other parts take many minutes, and need not be lost with this one.
    console.error(`The part "${name}" FAILED:`, error);
    process.exitCode = 1;
  }
}
