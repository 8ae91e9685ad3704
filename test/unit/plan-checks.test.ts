import { expect, test } from "@jest/globals";
import { planCheck, withoutProgress, withPlanCheck, writtenSteps } from "../../domain/plans/steps.ts";

const fenced = (tag: string, body: string) => `\`\`\`${tag}\n${body}\n\`\`\``;
const checksOf = (plan: string) => writtenSteps(plan)?.map(({ check }) => check);

test.each([
  ["Verify: `npm test` passes", "npm test"],
  ["- **Verify:** `cargo test -p shop` should still pass.", "cargo test -p shop"],
  ["**Check:** `cmd` (should print ok)", "cmd"],
  ["Check: `shop ping` → prints `pong`", "shop ping"],
  ["Check: `tsc --noEmit` — no type errors", "tsc --noEmit"],
  ["Check: `CI=1 ./smoke.sh` exits 0", "CI=1 ./smoke.sh"],
  ["Verify: run `make lint`", "make lint"],
  ["Verify: `make lint` and `make` pass", "make lint && make"],
  ["Verify: `npm test` passes, and the page loads", "npm test"],
  ["Verify: `pytest` 全部通过", "pytest"],
  ["**Verification:** `go vet ./...`", "go vet ./..."],
  ["Check: `scripts/smoke.sh`", "scripts/smoke.sh"],
  [`**Check:**\n${fenced("bash", "shop ping")}`, "shop ping"],
  [`Verify:\n\n${fenced("", "$ npm test")}\n\nExpected: PASS`, "npm test"],
])("%j is the check %j", (text, check) => {
  expect(checksOf(`## Step 1: A\n${text}\n## Step 2: B`)).toEqual([check, undefined]);
  expect(checksOf(`1. A\n${text.replace(/^/gm, "   ")}\n2. B`)).toEqual([check, undefined]);
  expect(checksOf(`## Steps\r\n1. A\r\n\r\n${text.replaceAll("\n", "\r\n")}\r\n\r\n2. B`)).toEqual([check, undefined]);
});

test.each([
  "Verify: `test_login` passes",
  "Verify: `rejects an empty cart` passes",
  "Verify: `cart.test.ts` passes",
  "Verify: `validate()` succeeds",
  "Verify: `total` (should be 3)",
  "Verification: `total`",
  "- Verify: `src/cart.ts`",
  "Check: `GET /health`",
  "Check: `cart.size === 0`",
  "Verify: `npm test` fails",
  "Verify: `npm test` passes once step 3 is in",
  "Verify: `grep -r fax src` prints nothing",
  "Verify: `npm run dev` builds the page",
  "Verify: `shop show <id>` (should print it)",
  "Verify: `npm test` is named in the README",
  `Verify:\n${fenced("json", "{}")}`,
  `Verify:\n${fenced("", "all tests green")}`,
  `Verify:\n${fenced("sh", "make\nopen index.html")}`,
  `Verify:\n${fenced("sh", "npm test")}\nExpected: FAIL`,
  `Verify:\n${fenced("sh", "grep -r fax src # no matches")}`,
])("%j is no check", (text) => expect(checksOf(`## Step 1: A\n${text}`)).toEqual([undefined]));

test("a build's check in a fence is replaced and removed as a whole", () => {
  const plan = `# T\n\nCheck:\n${fenced("sh", "make")}\n\n1. a\n`;
  expect(planCheck(plan)).toBe("make");
  expect(withPlanCheck(plan, "just")).toBe("# T\n\nCheck: `just`\n\n1. a\n");
  expect(withoutProgress(plan)).toBe("# T\n\n1. a\n");
});

test("a line that asks for more than a command is never replaced", () => {
  const plan = "# T\n\n1. a\n## Testing\nVerify: `make` passes; then print a label\n";
  expect(withPlanCheck(plan, "just")).toContain("then print a label");
});

test("a command that looks like a file's name is written so that it is read back", () => {
  expect(planCheck(withPlanCheck("1. a\n", "tools/check.py"))).toBe("tools/check.py");
});

test.each([
  ["npm test", true],
  ["test -f src/util.py", true],
  ["PYTHONPATH=src python3 -m pytest -q tests/test_all.py", true],
  ["ruff check .", true],
  ["go test ./...", true],
  ["make sure that the page loads", false],
  ["test coverage", false],
  ["npm test passes", false],
  ["go to /settings", false],
  ["npm run dev", false],
])("a line with no backticks, Check: %s", (text, isCommand) => {
  expect(writtenSteps(`# Plan\n\n### Step 1: Do it\n\nCheck: ${text}\n`)[0].check).toBe(isCommand ? text : undefined);
});
