import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { findWeakenings } from "../../domain/weakening/weakening.ts";
import { edited, samples } from "../support/test-suites.ts";

const seeded = { seed: 20_270_102, numRuns: 150 };
const found = (files, approvedText = "") => findWeakenings(files, { checks: ["npm test"], approvedText });

const dialects = fc.constantFrom(
  ["a.test.js", (n) => `test("case_${n}", () => {\n  expect(f(${n})).toBe("}${n}");\n});`],
  ["test_a.py", (n) => `def test_case_${n}():\n    assert f(${n}) == "#${n}"`],
  ["a_test.go", (n) => `func Test_case_${n}(t *testing.T) {\n\tassert.Equal(t, "}${n}", f(${n}))\n}`],
  ["src/a.rs", (n) => `#[test]\nfn case_${n}() {\n    assert_eq!(f(${n}), "}${n}");\n}`],
  ["ATest.java", (n) => `@Test\nvoid case_${n}() {\n  assertEquals("}${n}", f(${n}));\n}`],
  ["a_spec.rb", (n) => `it "case_${n}" do\n  expect(f(${n})).to eq("#${n}")\nend`],
);
const suites = fc
  .uniqueArray(fc.integer({ min: 100, max: 999 }), { minLength: 1, maxLength: 8 })
  .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all), fc.nat(all.length)));

test("exactly the tests that are gone are reported, however the rest are reordered and moved", () => {
  fc.assert(
    fc.property(dialects, suites, ([path, write], [all, kept, split]) => {
      const text = (numbers) => numbers.map(write).join("\n\n");
      const findings = found([
        { path, before: text(all), after: text(kept.slice(0, split)) },
        { path: `more/${path}`, after: text(kept.slice(split)) },
      ]);
      const reported = findings.map(({ what }) => Number(/case_(\d+)" was removed/.exec(what)?.[1]));
      expect(reported).toEqual(all.filter((number) => !kept.includes(number)));
    }),
    seeded,
  );
});

test.each(Object.values(samples))("a byte order mark and CRLF change nothing in $path", (sample) => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const removal = edited(sample, sample.taxTest, "");
  expect(found([{ ...removal, after: saved(sample.text) }])).toEqual([]);
  expect(found([{ ...removal, before: saved(removal.before) }])).toMatchObject([
    { path: sample.path, what: expect.stringMatching(/tax" was removed$/i) },
  ]);
});

test("broken files give findings of one plain line, and never an error", () => {
  const paths = [...Object.values(samples).map(({ path }) => path), "package.json", "Makefile", "tox.ini", "pom.xml"];
  const piece = fc.constantFrom(
    ...Object.values(samples).flatMap(({ text }) => text.split("\n")),
    ...['it("\u001b[2J', '"', "`", "/*", "(", "}", "\\", "\n", "test:", '{"scripts":', "null", "@", "#["],
  );
  const text = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join("\n"));
  fc.assert(
    fc.property(fc.constantFrom(...paths), text, text, text, (path, before, after, plan) => {
      for (const { what } of found([{ path, before, after }], plan)) expect(what).toMatch(/^\P{Cc}+$/u);
    }),
    seeded,
  );
});
