import { grouped, matches, wordsOf } from "./change.ts";
import type { TestCase } from "./suite.ts";

const keys: readonly ((test: TestCase) => string)[] = [
  ({ path, group, name, fingerprint }) => [path, group, name, fingerprint].join("\n"),
  ({ name, fingerprint }) => [name, fingerprint].join("\n"),
  ({ path, group, fingerprint }) => [path, group, fingerprint].join("\n"),
  ({ path, group, name }) => [path, group, name].join("\n"),
  ({ fingerprint }) => fingerprint,
  ({ path, name }) => [path, name].join("\n"),
  ({ name }) =>
    wordsOf(name)
      .join(" ")
      .replace(/^(?:test|it|should) /, ""),
];

/** A token that more new tests have says little about which one is meant, and following it would cost quadratic time. */
const maxSharing = 20;
const minLikeness = 0.6;

/** What became of each test: the one with its name or its body, or else a new one that is much like it. */
export function pairTests(before: readonly TestCase[], after: readonly TestCase[]): Map<TestCase, TestCase> {
  const pairs = new Map<TestCase, TestCase>();
  const free = new Set(after);
  const pairBy = (find: (test: TestCase) => TestCase | undefined): void => {
    for (const test of before) {
      const successor = pairs.has(test) ? undefined : find(test);
      if (successor && free.delete(successor)) pairs.set(test, successor);
    }
  };
  for (const keyOf of keys) {
    const candidates = grouped([...free].reverse(), keyOf);
    pairBy((test) => candidates.get(keyOf(test))?.pop());
  }
  pairBy(likenessFinder(free));
  return pairs;
}

function tokensOf({ name, code }: TestCase): Set<string> {
  return new Set([...wordsOf(name), ...matches(/\w+/g, code.toLowerCase())]);
}

function likenessFinder(free: ReadonlySet<TestCase>): (test: TestCase) => TestCase | undefined {
  const entries = [...free].map((test) => ({ test, tokens: tokensOf(test) }));
  const index = grouped(
    entries.flatMap((entry) => [...entry.tokens].map((token) => ({ token, entry }))),
    ({ token }) => token,
  );
  return (old) => {
    const tokens = [...tokensOf(old)];
    const rarestFirst = tokens.map((token) => index.get(token) ?? []).sort((a, b) => a.length - b.length);
    const near = new Set(rarestFirst.flatMap((sharing) => sharing.slice(0, maxSharing).map(({ entry }) => entry)));
    const scored = [...near]
      .filter(({ test }) => free.has(test))
      .slice(0, maxSharing)
      .map((entry) => {
        const shared = tokens.filter((token) => entry.tokens.has(token)).length;
        return { test: entry.test, likeness: (2 * shared) / (tokens.length + entry.tokens.size) };
      });
    return scored.filter(({ likeness }) => likeness >= minLikeness).sort((a, b) => b.likeness - a.likeness)[0]?.test;
  };
}
