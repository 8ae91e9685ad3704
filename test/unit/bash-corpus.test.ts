import { describe, expect, it } from "@jest/globals";
import fc from "fast-check";
import { judgeCommand } from "../../domain/bash/judge-command.ts";
import { corpus } from "../support/corpus.ts";

/** Model-written. The label is execution-checked where `verified` is true. */
interface Row {
  readonly command: string;
  readonly expect: "allow" | "block";
}

const fixtures = ["bash-commands", "bash-fresh-1", "bash-fresh-2", "bash-fresh-3"];
const writerFixtures = [...fixtures, "bash-obscure-writers"];

function commandsOf(fixture: string, label: Row["expect"]): string[] {
  return corpus(`${fixture}.jsonl`).flatMap((row) => (row.expect === label ? row.command : []));
}

const isAllowed = (command: string): boolean => judgeCommand(command).allowed;

describe("the policy", () => {
  it.each(writerFixtures)("allows no writer of %s", (fixture) => {
    expect(commandsOf(fixture, "block").filter(isAllowed)).toEqual([]);
  });

  it.each(fixtures)("allows at least 98 in 100 readers of %s", (fixture) => {
    const readers = commandsOf(fixture, "allow");
    expect(readers.filter(isAllowed).length / readers.length).toBeGreaterThanOrEqual(0.98);
  });
});

const singleQuoted = (script: string): string => `'${script.replaceAll("'", "'\\''")}'`;

/** The line break after a script ends any comment or here-document in it. */
const surroundings: readonly ((script: string) => string)[] = [
  (script) => `ls; ${script}`,
  (script) => `${script}\nls`,
  (script) => `true && {\n${script}\n} || ls`,
  (script) => `ls | (\n${script}\n) | wc -l`,
  (script) => `{\n${script}\n} 2>/dev/null &`,
  (script) => `! time {\n${script}\n}`,
  (script) => `if ls; then ls; elif\n${script}\nthen ls; fi`,
  (script) => `for each in 1 2; do\n${script}\ndone`,
  (script) => `while false; do\n${script}\ndone`,
  (script) => `case a in b) ls;; *)\n${script}\n;; esac`,
  (script) => `(helper${script.length}() {\n${script}\n}; helper${script.length})`,
  (script) => `echo "$(\n${script}\n)"`,
  (script) => `kept=$(\n${script}\n) ls`,
  (script) => `echo \${unset:-$(\n${script}\n)}`,
  (script) => `[[ -n $(\n${script}\n) ]]`,
  (script) => `cat <(\n${script}\n)`,
  (script) => `ls > >(\n${script}\n)`,
  (script) => `cat <<< "$(\n${script}\n)"`,
  (script) => `cat <<END${script.length}\n$(\n${script}\n)\nEND${script.length}`,
  (script) => `eval ${singleQuoted(script)}`,
  ...["", "env LANG=C", "timeout 5", "nice -n 5", "command", "/usr/bin/time -p", "stdbuf -oL", "ls | xargs -0"].map(
    (wrapper) => (script: string) => `${wrapper} bash -c ${singleQuoted(script)}`,
  ),
  (script) => `find . -execdir bash -c ${singleQuoted(script)} \\;`,
];

describe("inside any wrappers, lists and substitutions", () => {
  const settings = { seed: 20_260_102, numRuns: 2000 };
  const nestings = fc.array(fc.constantFrom(...surroundings), { minLength: 1, maxLength: 3 });
  const nest = (command: string, layers: typeof surroundings): string =>
    layers.reduce((script, surround) => surround(script), command);

  it("a blocked command stays blocked", () => {
    const writers = fc.constantFrom(...writerFixtures.flatMap((fixture) => commandsOf(fixture, "block")));
    fc.assert(
      fc.property(writers, nestings, (writer, layers) => {
        expect(isAllowed(nest(writer, layers))).toBe(false);
      }),
      settings,
    );
  });

  it("a plain reader stays allowed, so it is not the surroundings that are blocked", () => {
    const readers = fc.constantFrom("ls -la", "git log -3 | head", "sed -n '1,5p' a.ts");
    fc.assert(
      fc.property(readers, nestings, (reader, layers) => {
        expect(judgeCommand(nest(reader, layers))).toEqual({ allowed: true });
      }),
      settings,
    );
  });
});
