import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { endsReply, findBlocks, withoutBlock } from "../../domain/replies/fenced-block.ts";

function found(reply: string): string[] {
  return findBlocks(reply).map(({ tag, body, isClosed }) => `${tag}|${body.trim()}${isClosed ? "" : "|open"}`);
}

function withoutLast(reply: string): string | undefined {
  const block = findBlocks(reply).at(-1);
  return block && withoutBlock(reply, block);
}

describe("finding blocks", () => {
  test.each<[string, string, string[]]>([
    ["several blocks", "```go\nx\n```\ntext\n~~~Followups now\n- a\n~~~", ["go|x", "followups|- a"]],
    ["no tag", "```\nx\n```", ["|x"]],
    ["CRLF", "Hi\r\n``` plan\r\n{}\r\n```\r\n", ["plan|{}"]],
    ["a list item", "1. Then:\n   ```plan\n   {}\n   ```", ["plan|{}"]],
    ["a block quote", "> ```plan\n> {}\n> ```", ["plan|{}"]],
    ["one line", '```plan {"a":"```"}```', ['plan|{"a":"```"}']],
    ["fences glued to their neighbours", "Next: ```plan\n{}```", ["plan|{}"]],
    ["a tag leaked after the fence", "```plan\n{}\n```</invoke>", ["plan|{}"]],
    ["no closing fence", "```followups\n- a\n", ["followups|- a|open"]],
    [
      "no closing fence before the next block",
      "```plan\n{}\n```followups\n- a\n```",
      ["plan|{}|open", "followups|- a"],
    ],
    ["a mention", "I will add the ```plan block later.", []],
    ["a mention that ends a line", "It ends with ```plan\nas asked.\n```plan\n{}\n```", ["plan|{}"]],
    ["inline code", '```plan``` is the tag, as in\nsay ```plan {"a":1}``` here', []],
    ["a quotation in a longer fence", "````md\n```plan\n{}\n```\n````", ["md|```plan\n{}\n```"]],
    ["a quotation in tildes", "~~~\n```plan\n{}\n```\n~~~", ["|```plan\n{}\n```"]],
    ["a quotation in an equal fence", "```md\n```plan\n{}\n```\n```\n```sh\nls\n```", ["md|```plan\n{}\n```", "sh|ls"]],
    ["a quotation that shares the closing fence", "```md\n```plan\n{}\n```", ["md|```plan\n{}"]],
    ["a bare quotation in Markdown", "```md\nSay:\n```\n## Hi\n```\n```\n\nText", ["md|Say:\n```\n## Hi\n```"]],
    [
      "Markdown that ends after a gap, with text right below",
      "```md\nx\n\n```\nText\n```sh\nls\n```",
      ["md|x", "sh|ls"],
    ],
    ["Markdown that ends after a gap, before a bare block", "```md\nx\n\n```\nText\n\n```\nls\n```", ["md|x", "|ls"]],
    ["a quotation that was cut off", "```md\n```plan\n{", ["md|```plan\n{|open"]],
  ])("%s", (_name, reply, expected) => {
    expect(found(reply)).toEqual(expected);
  });

  test("blocks lie in order inside the reply and never overlap", () => {
    const part = fc.constantFrom("```", "````", "~~~", "plan", "md", "\n", "\n", "\r\n", " ", "> ", '{"a"', "}", "- x");
    fc.assert(
      fc.property(fc.array(part, { maxLength: 40, size: "max" }), (parts) => {
        const reply = parts.join("");
        const offsets = [0, ...findBlocks(reply).flatMap(({ start, end }) => [start, end]), reply.length];
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe("hiding a block", () => {
  test.each<[string, string]>([
    ["Above\n\n```plan\n{}\n```\n\nBelow\n", "Above\n\nBelow\n"],
    ["Above\n```plan\n{}\n```\nBelow", "Above\nBelow"],
    ["Above\r\n\r\n```plan\r\n{}\r\n```\r\n\r\nBelow", "Above\r\n\r\nBelow"],
    ["A\n\n\n\nB\n\n```plan\n{}\n```\n", "A\n\n\n\nB"],
    ["```plan\n{}\n```\n\n    indented", "    indented"],
    ["- a\n  ```plan\n  {}\n  ```\n  - b", "- a\n  - b"],
    ["Next: ```plan\n{}\n```\nBelow", "Next:\nBelow"],
    ["```sh\nls\n```\n\n```plan\n{", "```sh\nls\n```"],
    ["```plan\n{}\n```\n", ""],
  ])("%j leaves %j", (reply, expected) => {
    expect(withoutLast(reply)).toBe(expected);
  });
});

test("a block ends the reply when only white space follows it", () => {
  const reply = "```sh\nls\n```\nThen:\n```plan\n{}\n```\n \n";
  expect(findBlocks(reply).map((block) => endsReply(reply, block))).toEqual([false, true]);
});
