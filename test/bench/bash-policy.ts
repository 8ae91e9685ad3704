import { judgeCommand } from "../../domain/bash/judge-command.ts";
import { corpus } from "../support/corpus.ts";

export interface BashPolicyTimings {
  /** Over the commands of the corpus, once the engine has compiled the policy. */
  readonly medianMicroseconds: number;
  /** The time of a script ten times as long against the shorter one. Near 10 when the cost is linear. */
  readonly tenTimesLongerRatio: number;
}

const scriptLine = `for f in src/*.ts; do sed -n '1,5p' "$f" | grep -c "$(git rev-parse HEAD)" 2>/dev/null; done\n`;

export function measureBashPolicy(): BashPolicyTimings {
  const commands = corpus("bash-commands.jsonl").map(({ command }) => command);
  for (let round = 0; round < 20; round++) for (const command of commands) judgeCommand(command);
  const medianMicroseconds = median(commands.map((command) => microsecondsToJudge(command, 21)));

  const short = scriptLine.repeat(50);
  const long = short.repeat(10);
  // A refusal stops early, and would make any length look cheap.
  if (!judgeCommand(long).allowed) throw new Error("The benchmark's script must be allowed.");
  const ratios = Array.from({ length: 7 }, () => microsecondsToJudge(long, 3) / microsecondsToJudge(short, 11));
  return { medianMicroseconds, tenTimesLongerRatio: median(ratios) };
}

function microsecondsToJudge(command: string, runs: number): number {
  return median(
    Array.from({ length: runs }, () => {
      const start = performance.now();
      judgeCommand(command);
      return (performance.now() - start) * 1000;
    }),
  );
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
