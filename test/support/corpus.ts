import { readFileSync } from "node:fs";

/** The rows of a .jsonl file in test/fixtures. */
export function corpus(file: string) {
  const text = readFileSync(new URL(`../fixtures/${file}`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
