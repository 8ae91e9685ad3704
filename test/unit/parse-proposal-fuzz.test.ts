import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { type ParsedProposal, parseProposal } from "../../domain/proposals/parse-proposal.ts";
import type { Proposal } from "../../domain/proposals/proposal.ts";

const seeded = { seed: 20_260_105, numRuns: 1000 };

const awkwardWord = fc.constantFrom(
  ...[
    "parse()",
    "user's",
    '"quoted"',
    "“curly”",
    "{}",
    "args[1]",
    "a, b",
    "key:",
    "// x",
    "```",
    "<td>",
    "日本語",
    "\\d",
  ],
);
const sentence = fc.array(awkwardWord, { maxLength: 3 }).map((words) => ["Fix", ...words].join(" "));

function plansOf(text: fc.Arbitrary<string>): fc.Arbitrary<Proposal> {
  const items = fc.array(fc.record({ title: text, detail: text }), { minLength: 1, maxLength: 3 });
  return fc.array(items, { minLength: 1, maxLength: 3 }).map((lists) => ({
    summary: "Findings",
    tiers: lists.map((list, index) => ({ id: `P${index}`, label: "Tier", items: list.map((item) => ({ ...item })) })),
  }));
}

const written = fc
  .tuple(plansOf(sentence), fc.constantFrom(0, 2))
  .map(([plan, indent]) => ({ plan, json: JSON.stringify(plan, null, indent) }));

const parseBody = (body: string): ParsedProposal => parseProposal(`Done.\n\n\`\`\`plan\n${body}\n\`\`\``);
const titlesOf = ({ tiers }: Proposal): string[] => tiers.flatMap(({ items }) => items.map(({ title }) => title));
const offered = (parsed: ParsedProposal): string[] => ("proposal" in parsed ? titlesOf(parsed.proposal) : []);

/** The JSON with one of its punctuation marks, outside the strings, replaced. */
function repunctuated(json: string, marks: string, choice: number, replace: (mark: string) => string): string {
  const places = [...json.matchAll(/"(?:[^"\\]|\\.)*"|\S/g)].filter(([text]) => marks.includes(text));
  const at = places[choice % places.length]?.index ?? 0;
  return json.slice(0, at) + replace(json.charAt(at)) + json.slice(at + 1);
}

test("valid JSON is read exactly, whatever its strings hold", () => {
  const anyText = fc.oneof(fc.string(), fc.string({ unit: "binary" }), sentence).map((text) => `a${text}`.trim());
  fc.assert(
    fc.property(plansOf(anyText), fc.constantFrom(0, 2), (plan, indent) => {
      expect(parseBody(JSON.stringify(plan, null, indent))).toEqual({ proposal: plan });
    }),
    seeded,
  );
});

test("a reply cut anywhere offers exactly the items that were finished, and says so", () => {
  fc.assert(
    fc.property(written, fc.nat(), ({ plan, json }, choice) => {
      const kept = json.slice(0, choice % json.lastIndexOf("]"));
      const finished = kept.match(/"detail": ?"(?:[^"\\]|\\.)*"\s*\}/g)?.length ?? 0;
      const parsed = parseProposal(`\`\`\`plan\n${kept}`);
      expect(offered(parsed)).toEqual(titlesOf(plan).slice(0, finished));
      expect(parsed).toHaveProperty(finished > 0 ? "lost" : "problem");
    }),
    seeded,
  );
});

test("a stray closer, or a missing closer, comma or colon, costs no tier and no item", () => {
  const damage = fc.constantFrom<[string, (mark: string) => string]>(
    [",}]", () => ""],
    [":", () => " "],
    [",}]", (mark) => `}${mark}`],
    [",}]", (mark) => `]${mark}`],
    [",}]", (mark) => `,${mark}`],
    [",{[", (mark) => `${mark} // it's "fine" }\n`],
  );
  fc.assert(
    fc.property(written, damage, fc.nat(), ({ plan, json }, [marks, replace], choice) => {
      expect(parseBody(repunctuated(json, marks, choice, replace))).toMatchObject({ proposal: { tiers: plan.tiers } });
    }),
    seeded,
  );
});

test("a missing opener never invents a title, and never loses one silently", () => {
  fc.assert(
    fc.property(written, fc.nat(), ({ plan, json }, choice) => {
      const parsed = parseBody(repunctuated(json, "{[", choice, () => ""));
      expect(titlesOf(plan)).toEqual(expect.arrayContaining(offered(parsed)));
      if ("proposal" in parsed && !parsed.lost) expect(offered(parsed)).toEqual(titlesOf(plan));
    }),
    seeded,
  );
});

test("after random edits it does not throw, and every title is text from the reply", () => {
  const inserted = fc.constantFrom("", ..."\"'“”{}[],:\n#`<x", "/*", "//", "\n```\n", "\u0000", "\ud800");
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), inserted), { minLength: 1, maxLength: 6 });
  const unescaped = (text: string): string => text.replace(/\\[bfnrt]?|[\b\f\n\r\t]/g, "").replace(/[bfnrt]/g, "");
  fc.assert(
    fc.property(written, edits, ({ json }, changes) => {
      const body = changes.reduce((text, [choice, removed, insert]) => {
        const at = choice % (text.length + 1);
        return text.slice(0, at) + insert + text.slice(at + removed);
      }, json);
      const invented = offered(parseBody(body)).filter((title) => !unescaped(body).includes(unescaped(title)));
      expect(invented).toEqual([]);
    }),
    seeded,
  );
});
