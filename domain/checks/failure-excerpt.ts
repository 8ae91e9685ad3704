export const maxExcerptCharacters = 8000;

const maxLineLength = 400;
/** Room for the note that stands for a gap. */
const gapLength = 28;
const endingLength = 1000;
const contextLength = { before: 300, after: 2200 };
/** Lines that differ only in their numbers are progress or logging, once there have been this many. */
const maxAlike = 4;

const anyOf = (...patterns: readonly RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** A passing test says nothing of the failure, even if its title speaks of errors. */
const passing = anyOf(
  /^\s*(?:[✓✔√]|ok\b|PASS(?:ED)?\b|\(pass\)|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|# Subtest:|\[ +(?:OK|RUN) +\])/,
  /(?:\.\.\. ?ok|\bPASSED(?: +\[ *\d+%\])?|Failures: 0, Errors: 0\b.*)\s*$/,
  // What TAP prints under every test.
  /^\s+(?:---|\.\.\.|duration_ms: .*|type: 'test')$/,
);

/** How test runners and compilers announce a failure. */
const announcement = anyOf(
  /^\s*(?:not ok\b|[✕✖✗✘×]|● (?!Console)|\(fail\)|\d+\) \S|\d+ failing|Failures?:|Failed )/,
  /\bFAIL(?:ED|URE)?\b|^ERROR:? .*(?:::|\.py|\(\S+\))|^E {2,}\S|^_{3,} .* _{3,}$|^---- .* ----$|^\[ERROR\]/,
  /\bpanicked at\b|^panic:|^Traceback \(|\bAssertion(?:Failed)?Error\b|undefined reference/,
  /^error(?:\[\w+\])?:|[:-] (?:fatal )?error(?: [A-Z]+\d+)?:|^\s*\d+:\d+ +error\b|^e: |^\S+\.go:\d+:\d+: /,
);

const hint = /error|exception|\bfail|fatal|assert|expected|panic|timed out|segmentation|not found|denied|\*\*\*/i;

interface Line {
  /** Its place in the output. */
  readonly at: number;
  readonly text: string;
}

/** The output if it is short. Otherwise its failures with the lines around them, and its end, with each gap marked. */
export function failureExcerpt(output: string): string {
  if (output.length <= maxExcerptCharacters) return output;
  const lines = linesOf(output);
  const kept = new Map<number, string>();
  let room = maxExcerptCharacters - gapLength;
  for (const { at, text } of byImportance(lines)) {
    if (kept.has(at)) continue;
    room -= text.length + 1 + (kept.has(at - 1) || kept.has(at + 1) ? 0 : gapLength);
    if (room < 0) break;
    kept.set(at, text);
  }
  const places = [...kept.keys()].sort((a, b) => a - b);
  return places
    .map((at, index) => {
      const gap = at - (places[index - 1] ?? -1) - 1;
      return gap > 0 ? `[lines left out: ${gap}]\n${kept.get(at)}` : kept.get(at);
    })
    .join("\n");
}

/** A very long line counts as several, so that it can neither hide a failure nor take all the room. */
/** A few lines for the user: from the first sign of a failure, or else the end. */
export function failureInBrief(output: string, count: number): string[] {
  const lines = output.split("\n").filter((line) => line.trim() !== "" && !passing.test(line));
  const start = [announcement, hint].map((sign) => lines.findIndex((line) => sign.test(line))).find((at) => at >= 0);
  return start === undefined ? lines.slice(-count) : lines.slice(start, start + count);
}

function linesOf(output: string): Line[] {
  const texts = output.match(new RegExp(`[^\\r\\n]{1,${maxLineLength}}`, "gu")) ?? [];
  return texts.map((text, at) => ({ at, text }));
}

function* byImportance(lines: readonly Line[]): Generator<Line> {
  yield* upTo(endingLength, lines, lines.length - 1, -1);
  const notPassing = lines.filter(({ text }) => !passing.test(text));
  const telling = withoutRepeats(notPassing);
  yield* around(announcement, telling);
  yield* around(hint, telling);
  yield* around(announcement, notPassing);
  yield* telling.toReversed();
}

function withoutRepeats(lines: readonly Line[]): Line[] {
  const counts = new Map<string, number>();
  return lines.filter(({ text }) => {
    const shape = text.replace(/\d+/g, "0");
    const count = (counts.get(shape) ?? 0) + 1;
    counts.set(shape, count);
    return count <= maxAlike;
  });
}

function* around(mark: RegExp, lines: readonly Line[]): Generator<Line> {
  for (const [index, line] of lines.entries()) {
    if (!mark.test(line.text)) continue;
    yield* upTo(contextLength.after, lines, index, 1);
    yield* upTo(contextLength.before, lines, index - 1, -1);
  }
}

/** Lines from an index on, in either direction, until they hold this many characters. */
function* upTo(length: number, lines: readonly Line[], from: number, step: 1 | -1): Generator<Line> {
  for (let index = from, taken = 0; taken < length; index += step) {
    const line = lines[index];
    if (!line) return;
    taken += line.text.length + 1;
    yield line;
  }
}
