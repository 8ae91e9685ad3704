import { matchSteps } from "../../domain/plans/step-matching.ts";
import { withTicks, writtenSteps } from "../../domain/plans/steps.ts";
import { corpus } from "../support/corpus.ts";
import { median } from "./measure.ts";

const stepShapes: readonly ((number: number) => string)[] = [
  (number) => `### Step ${number}: Add it\n\nCheck: \`make\`\n\n`,
  (number) => `## Phase ${number}: Add it\n- [ ] Write it\n- [ ] Test it\n`,
  (number) => `${number}. Add it\n`,
  () => "- [ ] Add a test\n",
  (number) => `${number === 1 ? "## Notes on it\n" : ""}### A part\n- [ ] Write it\n`,
];

export function measurePlans(): { medianMicroseconds: number; tenTimesLongerRatio: number } {
  const plans: string[] = corpus("plan-steps.jsonl").map(({ markdown }) => markdown);
  for (const plan of plans) millisecondsFor(plan, 10);
  const times = plans.map((plan) => millisecondsFor(plan, 5));
  const ratios = stepShapes.map((shape) => {
    const planOf = (length: number): string => `# Plan\n${Array.from({ length }, (_, at) => shape(at + 1)).join("")}`;
    const [short, long] = [planOf(300), planOf(3000)];
    return median(Array.from({ length: 5 }, () => millisecondsFor(long, 1) / millisecondsFor(short, 10)));
  });
  return { medianMicroseconds: median(times) * 1000, tenTimesLongerRatio: Math.max(...ratios) };
}

/** Processor time to read a plan, match its steps and tick them all, which other work on the machine disturbs least. */
function millisecondsFor(plan: string, calls: number): number {
  const start = process.cpuUsage();
  for (let call = 0; call < calls; call++) {
    const steps = writtenSteps(plan) ?? [];
    const earlier = steps.map(({ text }) => ({ title: text, isOpen: true }));
    matchSteps(steps, earlier);
    withTicks(plan, new Map(steps.map((_, at) => [at, true])));
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / calls;
}
