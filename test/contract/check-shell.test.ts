import { afterAll, expect, test } from "@jest/globals";
import { ProcessRunner } from "../../adapters/process/process-runner.ts";
import { cleanUp, scratchFolder } from "../support/scratch.ts";

afterAll(cleanUp);

const start = (script: string) => new ProcessRunner().start({ script, cwd: scratchFolder(), timeoutMs: 25_000 });
const endlessNode = `node -e 'for (;;) require("fs").writeSync(1, "y\\n".repeat(9999))'`;

test.each([
  ["(exit 3) | tail", 3],
  ["(exit 3) 2>&1 | cat | tee log", 3],
  ["(exit 3) |& cat", 3],
  ["true && (exit 3) | tail && echo next", 3],
  ["(exit 3) | tail || exit 4", 4],
  ["echo a | grep -q b", 1],
  ["(seq 100000; exit 3) | head -1", 3],
  ["(echo ok; sleep 0.2; echo more; exit 3) | grep -q ok", 3],
  ["(for n in 1 2 3 4 5 6 7; do echo $n; sleep 1; done; exit 3) | head -1", 3],
  ["(head -c 40000000 /dev/zero; exit 3) | head -c 1", 3],
  ["yes | (head -c 40000000; exit 3) | head -1", 1],
  ["n=0; while true; do seq 100000; ((++n < 40)) || exit 3; done | head -1", 3],
  ["(exit 141) | cat", 141],
  ["(exit 250) | cat", 1],
  ["true | (exit 250)", 1],
  ["tail -f missing | head -1", 1],
  [`node -e 'for (;;) missing()' | head -1`, 1],
  ["false | yes | head -1", 1],
  ["yes | (head -1; false)", 1],
  ["(set -e; false; true) | cat", 1],
  ["for n in 1; do false | cat || exit 5; done", 5],
  ["(false | cat)", 1],
  ["f() { false | cat; }; f", 1],
  ['text="$(false | cat)"', 1],
  ["{ false | cat; } | { cat | cat; }", 1],
  ["echo é😀 >/dev/null; false | cat # a | b", 1],
  ["false |\n  cat", 1],
  ["yes | head -1", 0],
  ["yes | cat | head -1 && seq 100000 | grep -q 5 && true", 0],
  ["set -euo pipefail; yes | head -1; true", 0],
  [`${endlessNode} 2>&1 | head -1 && true`, 0],
  ["while echo y; do sleep 0.1; done | grep -q y", 0],
  ["tr -dc a-z </dev/urandom | fold -w 8 | head -1", 0],
  ["echo ready >log; timeout 20 tail -n 1 -f log | grep -q ready", 0],
  ["echo ready >log; tail -F log | grep -m 1 ready | cat", 0],
  ["grep -q ready <(echo ready; sleep 60)", 0],
  ["! echo a | grep -q b", 0],
  ["case a in a|b) true;; esac", 0],
  [`false | true; test "\${PIPESTATUS[1]}" = 0`, 0],
])("%s exits with %i", async (script, code) => {
  expect(await start(script).result).toMatchObject({ code, timedOut: false });
});

test.each([
  ["echo 'a | b' | tr a c", "c | b\n"],
  ["cat <<END | tr a b\na | $(echo a | cat)\nEND", "b | b\n"],
  ["true | cat <<END\na\nEND\necho b", "a\nb\n"],
  ["echo `echo a | tr a b` | cat >file; cat file", "b\n"],
  ["printf 'a\\nb\\n' | while read -r x; do echo $x$x; done", "aa\nbb\n"],
  ["echo $CI; cat", "true\n"],
])("%s prints what it would by itself", async (script, output) => {
  expect(await start(script).result).toMatchObject({ code: 0, output });
});

test("a failure that the reader's output does not show is pointed out", async () => {
  const { code, output } = await start("(echo passed; sleep 0.2; echo secret; exit 3) | head -1").result;
  expect([code, output]).toEqual([3, expect.stringMatching(/^passed\n\[A command before the last[^\n]*\]\n$/)]);
});

test("a script that is stopped before its shell has started never runs", async () => {
  const script = start("echo ran | cat");
  script.stop();
  expect(await script.result).toEqual({ output: "" });
});

test("an output too long to hold keeps its start and its end", async () => {
  const { output } = await start("echo first; head -c 60000000 /dev/zero; echo last").result;
  expect(output.length).toBeLessThan(50_000_000);
  expect([output.slice(0, 5), output.slice(-5)]).toEqual(["first", "last\n"]);
});

test("a command reads the input that it is given", async () => {
  const command = { program: "cat", args: [], cwd: scratchFolder(), input: "é\0b", timeoutMs: 25_000 };
  expect(await new ProcessRunner().run(command)).toMatchObject({ code: 0, stdout: "é\0b" });
});
