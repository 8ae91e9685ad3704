import { describe, expect, test } from "@jest/globals";
import { parseProposal, readProposal } from "../../domain/proposals/parse-proposal.ts";
import { withoutBlock } from "../../domain/replies/fenced-block.ts";
import { corpus } from "../support/corpus.ts";

const fenced = (body: string, tag = "plan"): string => `\`\`\`${tag}\n${body}\n\`\`\``;
const onePlan = '{"summary":"s","tiers":[{"id":"P0","items":["a"]}]}';
const oneProposal = { summary: "s", tiers: [{ id: "P0", label: "P0", items: [{ title: "a" }] }] };

// Both files are model-written and model-labelled.
describe.each(["plan-replies.jsonl", "plan-replies-extra.jsonl"])("%s", (file) => {
  const rows = corpus(`${file}`);

  test.each(rows)("row %#: $kind", (row) => {
    const parsed = parseProposal(row.reply);
    const tiers = "proposal" in parsed ? parsed.proposal.tiers : undefined;
    const outline = tiers?.map(({ id, items }) => ({ id, titles: items.map(({ title }) => title) }));
    expect(outline).toEqual(row.expect?.tiers);
    if (tiers && row.kind.startsWith("truncated")) expect(parsed).toHaveProperty("lost");
  });
});

test("a proposal holds trimmed text and defaults, and nothing else", () => {
  const item = { title: " a ", detail: " d ", effort: 3 };
  const tiers = [{ items: [] }, { items: [item, { title: "b", detail: "" }] }, { id: "X", label: " L ", items: ["c"] }];
  expect(parseProposal(fenced(JSON.stringify({ tiers, owner: "me" })))).toStrictEqual({
    proposal: {
      summary: "",
      tiers: [
        { id: "P1", label: "P1", items: [{ title: "a", detail: "d" }, { title: "b" }] },
        { id: "X", label: "L", items: [{ title: "c" }] },
      ],
    },
  });
});

test.each([
  '{"summary":"s","items":[{"tier":"P0","title":"a"}]}',
  '{"items":["a"],"summary":"s"}',
  '{"summary":"s","tiers":{"P0":["a"]}}',
  '{"Summary":"s","Tiers":[{"id":"P0","tasks":[{"Title":"a"}]}]}',
  '{"summary":"s"},"tiers":[{"id":"P0","items":["a"]]}]}',
  '{"summary" "s" "tiers" [{"id":"P0","items":[{"title" "a"}]}]}',
  '{"summary":"s","tiers":[{"id":"P0"),"items":[{"title:"a"}]}]}',
  '{"summary":"s"<|im_end|>,"tiers":[{"id":P0","items":[{"title":"a}]}]}',
])("nothing is lost from %s", (body) => {
  expect(parseProposal(fenced(body))).toStrictEqual({ proposal: oneProposal });
});

test.each<[string, string]>([
  [',{"title":"b","detail":"c', "it breaks off before its end"],
  [',{"detail":"b"},{"title":7}]}]}', "2 items had no readable title"],
  [',{"title":" "}]}]}', "1 item had no readable title"],
  [']},{"id":"P1","items":"b"}]}', "1 tier had no readable items"],
  [']},{"id":"P1","todo":["b"]}]}', "1 tier had no readable items"],
  [']},"P1"]}', "some of its text could not be read"],
  [']}],"later":[{"id":"P1","items":["b"]}]}', "some of its text could not be read"],
  [']}]} and also {"id":"P1","items":["b"]}', "some of its text could not be read"],
  [']}]}\n```\n```plan\n{"summary":"t","tiers":[{', "a later plan block could not be read"],
])("the user is told of the loss in %s", (rest, loss) => {
  expect(parseProposal(fenced(`{"summary":"s","tiers":[{"id":"P0","items":["a"${rest}`))).toStrictEqual({
    proposal: oneProposal,
    lost: `Part of the plan may be missing: ${loss}.`,
  });
});

test.each([
  ["no plan block", "All is well."],
  ["no plan block", fenced('{"tiers":3}', "json")],
  ["not a JSON object", fenced("1. Read\n2. Write")],
  ["breaks off", fenced('{"tiers":[{"items":[{"title":"a')],
  ["no readable title", fenced('{"tiers":[{"items":[{"name":"a"}]}]}')],
  ["limit of 200000 characters", fenced(onePlan.replace('"a"', `"${"a".repeat(200_000)}"`))],
  ["limit of 100 brackets", fenced("[".repeat(50_000))],
  ["last 10 blocks", [fenced(onePlan), ...Array<string>(10).fill(fenced("x"))].join("\n")],
])("case %# is refused: %s", (reason, reply) => {
  const problem = expect.stringContaining(reason);
  expect(parseProposal(reply)).toStrictEqual({ problem });
});

test("a block is found after 10 MB of prose", () => {
  expect(parseProposal(`${"word ``` \n".repeat(1_000_000)}${fenced(onePlan)}`)).toEqual({ proposal: oneProposal });
});

test.each<[string, string, string]>([
  [`A\n\n${fenced(onePlan, "JSON")}\n\nB`, "json", "A\n\nB"],
  [`${fenced("{")}\nAgain:\n${fenced(onePlan)}`, "plan", `${fenced("{")}\nAgain:`],
  [`A\n\n\`\`\`plan\n${onePlan}\n\nShall I?`, "plan", "A\n\nShall I?"],
  [`A\n\n\`\`\`plan\n${onePlan}\n\nNote: see [this] {too}.`, "plan", "A\n\nNote: see [this] {too}."],
  [`A\n\n\`\`\`plan\n${onePlan}\n\n## Next\n\nShall I?`, "plan", "A\n\n## Next\n\nShall I?"],
  [`A\n\n\`\`\`plan\n${onePlan}\n\`\`\nB`, "plan", "A\n\nB"],
  [`A\n\n\`\`\`plan\n${onePlan}\n\nTry:\n${fenced("ls", "")}`, "plan", `A\n\nTry:\n${fenced("ls", "")}`],
  [`A\n\`\`\`plan\n${onePlan}\n${fenced("- b", "followups")}`, "plan", `A\n${fenced("- b", "followups")}`],
])("hiding the block of %j takes nothing else", (reply, tag, shown) => {
  const reading = readProposal(reply);
  expect("block" in reading && [reading.block.tag, withoutBlock(reply, reading.block)]).toEqual([tag, shown]);
});
