import { sleep } from "../support/scratch.ts";
import type { Terminal } from "../support/terminal.ts";

export interface Row {
  what: string;
  ours: number;
  baseline?: number;
  unit: string;
  /** The highest ratio, or without a baseline the highest value, that meets the target. */
  target?: number;
}

export type Benchmark = () => Promise<Row[]>;

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function timed(action: () => unknown) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Medians of measurements taken in turns, so that a busy moment on the machine slows both sides alike. */
export async function sideBySide(rounds: number, ours: () => Promise<number>, baseline: () => Promise<number>) {
  const samples = { ours: [], baseline: [] };
  for (let round = 0; round < rounds; round++) {
    samples.baseline.push(await baseline());
    samples.ours.push(await ours());
  }
  return { ours: median(samples.ours), baseline: median(samples.baseline), unit: "ms" };
}

/** From the key to the arrival of the output that shows the text. */
export async function timeToPaint(terminal: Terminal, key: string, text: string | RegExp) {
  await sleep(80);
  const start = performance.now();
  terminal.write(key);
  return (await terminal.see(text)) - start;
}
