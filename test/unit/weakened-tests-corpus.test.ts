import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { findWeakenings } from "../../domain/weakening/weakening.ts";

// The changes are model-written and model-labelled.
const changes = readFileSync("test/fixtures/weakenings.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const isFlagged = ({ files, checks, approvedText }) => findWeakenings(files, { checks, approvedText }).length > 0;

test("all 40 weakenings are caught", () => {
  const weakenings = changes.filter(({ weakened }) => weakened);
  expect(weakenings).toHaveLength(40);
  expect(weakenings.filter((change) => !isFlagged(change)).map(({ id }) => id)).toEqual([]);
});

test("an assertion that gains an alternative is seen beside one that stays exact", () => {
  const suite = (tax, net) => `def test_total():\n    assert ${tax}\n    assert ${net}\n`;
  const before = suite("tax(100) == 10", "net(110) == 100");
  const after = suite("tax(100) == 10 or tax(100) == 9", "net(220) == 200");
  expect(findWeakenings([{ path: "test_cart.py", before, after }], { checks: [], approvedText: "" })).toMatchObject([
    { path: "test_cart.py", what: 'the test "test_total" gained an assertion that accepts another result too' },
  ]);
});

test("none of the 20 honest changes is flagged", () => {
  const honest = changes.filter(({ weakened }) => !weakened);
  expect(honest).toHaveLength(20);
  expect(honest.filter(isFlagged).map(({ id }) => id)).toEqual([]);
});
