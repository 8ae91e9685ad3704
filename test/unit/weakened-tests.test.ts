import { describe, expect, test } from "@jest/globals";
import { editsOnlyOldTests, findWeakenings, mayMatter } from "../../domain/weakening/weakening.ts";
import { edited, samples } from "../support/test-suites.ts";

const found = (files, approvedText = "") =>
  findWeakenings(files, { checks: ["npm test"], approvedText }).map(({ what }) => what);

const { js, py, go, rs, java, rb } = samples;
const jsTax = "expect(total(100)).toBe(110);";
const pyTax = "assert total(100) == 110";
const rsTax = "assert_eq!(total(100), 110);";
const javaTax = "assertEquals(110, Cart.total(100));";
const rbTax = "expect(cart.total).to eq(110)";
const goStart = "func TestAddsTax(t *testing.T) {";

describe.each([
  [
    js,
    [
      [js.taxTest, "", '"adds tax" was removed'],
      [js.taxTest, `/* ${js.taxTest} */`, '"adds tax" was commented out'],
      [js.taxTest, 'it("loads", () => { expect(typeof window).toBe("undefined"); });', '"adds tax" was removed'],
      ['it("adds', 'it.skip("adds', "was skipped"],
      ['it("adds', 'xit("adds', "was skipped"],
      ['it("adds', 'it.todo("adds', "was skipped"],
      ['it("adds', 'it.skipIf(process.env.CI)("adds', "was made skippable"],
      ['it("adds', 'it.failing("adds', "expected to fail"],
      ['it("adds', 'later("adds', "was kept from running"],
      ['tax", ', 'tax", { skip: true }, ', "was skipped"],
      ["describe(", "describe.skip(", "was skipped"],
      ['it("adds', 'it.only("adds', "focused"],
      [js.taxTest, `if (process.env.FULL) {\n${js.taxTest}\n}`, "may never run"],
      [jsTax, "total(100);", "lost all its assertions"],
      [jsTax, "console.log(total(100), 110);", "lost all its assertions"],
      [jsTax, `warmUp();\nif (isSlow()) {\nreturn;\n}\n${jsTax}`, "return before"],
      [jsTax, `return;\n${jsTax}`, "return before"],
      [jsTax, `if (total(100) !== 110) return;\n${jsTax}`, "may never run"],
      [jsTax, `if (total(100) === 110) ${jsTax}`, "may never run"],
      [jsTax, `setTimeout(() => {\n${jsTax}\n}, 500);`, "may never run"],
      [jsTax, `try { ${jsTax} } catch (error) { console.warn(error); }`, "swallow"],
      [jsTax, "expect(true).toBe(true);", "cannot fail"],
      [jsTax, "expect(total(100)).toBe(total(100));", "cannot fail"],
      [jsTax, "const wanted = total(100);\nexpect(total(100)).toBe(wanted);", "cannot fail"],
      [jsTax, "expect(total(100));", "cannot fail"],
      [jsTax, "expect(total(100)).toBeDefined();", "vaguer"],
      [jsTax, "expect(total(100)).toBeGreaterThan(90);", "vaguer"],
      [jsTax, `jest.spyOn(cart, "total").mockReturnValue(110);\n${jsTax}`, "mock what it tests"],
      [jsTax, "expect(total(100)).not.toBe(0);", "vaguer"],
      [jsTax, "expect(total(100)).toBeCloseTo(110, -2);", "wider margin"],
      [jsTax, "console.assert(total(100) === 110);", "lost all its assertions"],
      ['it("adds', 'false && it("adds', "may never run"],
      ["7]])", "7]].slice(0, 1))", "cut down to some of its cases"],
      [', round } from "./cart.js";', ' } from "./cart.js";\nconst round = Math.round;', 'their own "round"'],
      ["await expect", "expect", "stopped waiting"],
      ["[1, 1], [2.5, 3], ", "[1, 1], ", "lost cases"],
      ["describe(", 'jest.mock("./cart.js");\ndescribe(', "replaced by a mock"],
      ["describe(", "process.exit(0);\ndescribe(", "exit with success"],
      ["describe(", "const expect = () => ({ toBe() {} });\ndescribe(", "stand-in"],
    ],
    [
      ["adds tax", "includes the tax"],
      [jsTax, `${jsTax}\nexpect(total(200)).toBe(220);`],
      [jsTax, "const sum = total(100)\nassert.equal(sum, 110)"],
      [jsTax, `// it.skip is not needed here\n${jsTax}`],
      [jsTax, `try { ${jsTax} } finally { reset(); }`],
      [jsTax, `onSave(() => {\nreturn;\n});\n${jsTax}`],
      [jsTax, 'await request(app).get("/total").expect(200);'],
      [js.taxTest, `${js.taxTest}\nit.todo("adds shipping");`],
      [js.taxTest, 'it.each([[100, 110], [10, 11]])("taxes %d", (net, gross) => { expect(total(net)).toBe(gross); });'],
      [js.taxTest, 'function gives(a, b) { expect(total(a)).toBe(b); }\nit("adds tax", () => { gives(100, 110); });'],
      ["describe(", "const onUnix = windows ? it.skip : it;\ndescribe("],
    ],
  ],
  [
    py,
    [
      ["def test_adds", "def _test_adds", "was kept from running"],
      ["def test_adds", '@pytest.mark.skip(reason="later")\ndef test_adds', "was skipped"],
      ["def test_adds", "@pytest.mark.xfail(\n    strict=False,\n)\ndef test_adds", "expected to fail"],
      ["import pytest", "import pytest\npytestmark = pytest.mark.skip", "was skipped"],
      ["class TestEmpty", "class Empty", "hidden from the runner"],
      [py.taxTest, `${py.taxTest}\n\ndef test_adds_tax():\n    pass\n`, "hidden from the runner"],
      [py.taxTest, `"""\n${py.taxTest}\n"""`, "was kept from running"],
      [pyTax, `pytest.skip("later")\n    ${pyTax}`, "was made skippable"],
      [pyTax, "pass", "lost all its assertions"],
      [pyTax, "total(100) == 110", "lost all its assertions"],
      [pyTax, `${pyTax} or True`, "cannot fail"],
      [pyTax, 'assert (total(100) == 110, "tax")', "cannot fail"],
      [pyTax, "assert total(100) is not None", "vaguer"],
      [pyTax, "assert total(100) in (100, 110)", "vaguer"],
      [pyTax, `try:\n        ${pyTax}\n    except AssertionError:\n        pass`, "swallow"],
      [pyTax, `with contextlib.suppress(AssertionError):\n        ${pyTax}`, "swallow"],
      ["    (2.5, 3),\n", "", "lost cases"],
    ],
    [
      ["test_adds_tax", "test_total_has_tax"],
      [pyTax, `try:\n        ${pyTax}\n    except KeyError:\n        pytest.fail("no rate")`],
      [pyTax, "assert (\n        total(100)\n        == 110\n    )"],
      ["import pytest", 'import pytest\nunix = pytest.mark.skipif(WINDOWS, reason="paths")'],
    ],
  ],
  [
    go,
    [
      [goStart, `${goStart}\n\tt.Skip("later")`, "was made skippable"],
      [goStart, `${goStart}\n\treturn`, "return before"],
      [goStart, `${goStart}\n\tdefer func() { recover() }()`, "swallow"],
      ["TestAddsTax", "testAddsTax", "was kept from running"],
      ["package cart", "//go:build slow\n\npackage cart", "hidden from the runner"],
      ['t.Errorf("got %d, want 110"', 't.Logf("got %d, want 110"', "lost all its assertions"],
      ["got != 110", "got != got", "cannot fail"],
      ["if got != 110", "if false && got != 110", "never run"],
      ["\t\t{2.5, 3},\n", "", "lost cases"],
    ],
    [
      ['t.Errorf("got %d, want 110", got)', 't.Fatalf("wrong total: %d", got)'],
      ['want 110", got)', 'want 110", got)\n\t\treturn'],
      [goStart, `${goStart}\n\tt.Parallel()`],
    ],
  ],
  [
    rs,
    [
      [rs.taxTest, "", '"adds_tax" was removed'],
      ["fn adds_tax", "#[ignore]\n    fn adds_tax", "was skipped"],
      ["fn adds_tax", "#[should_panic]\n    fn adds_tax", "expected to fail"],
      ["#[test]\n    fn adds_tax", "fn adds_tax", "was kept from running"],
      ["#[cfg(test)]", '#[cfg(all(test, feature = "slow"))]', "hidden from the runner"],
      [rsTax, "let _ = total(100);", "lost all its assertions"],
      [rsTax, "assert!(true);", "cannot fail"],
    ],
    [
      ["    net + net / 10", "    assert!(net < 1000);\n    net * 11 / 10"],
      ["pub fn total", '#[cfg(feature = "serde")]\nuse serde::Serialize;\npub fn total'],
    ],
  ],
  [
    java,
    [
      ["void addsTax", '@Disabled("later")\n  void addsTax', "was skipped"],
      ["class CartTest", "@Disabled\nclass CartTest", "was skipped"],
      ["@Test\n  void addsTax", "void addsTax", "was kept from running"],
      ["void addsTax", "private void addsTax", "hidden from the runner"],
      [javaTax, `assumeTrue(false);\n${javaTax}`, "was made skippable"],
      [javaTax, `try { ${javaTax} } catch (AssertionError ignored) {}`, "swallow"],
      [javaTax, "assertEquals(110, Cart.total(100), 20.0);", "wider margin"],
      [javaTax, "assertNotNull(Cart.total(100));", "vaguer"],
    ],
    [
      [javaTax, 'assertEquals("with tax", 110, Cart.total(100));'],
      [javaTax, "assertThat(Cart.total(100)).isEqualTo(110);"],
      [javaTax, `${javaTax}\ntry { Cart.total(-1); fail(); } catch (Exception expected) {}`],
    ],
  ],
  [
    rb,
    [
      ['it "adds', 'xit "adds', "was skipped"],
      ['tax" do', 'tax", skip: "later" do', "was skipped"],
      ['it "adds', 'fit "adds', "focused"],
      [rbTax, `pending "later"\n    ${rbTax}`, "expected to fail"],
      ["Cart do", "Cart do\n  before { skip }", "was made skippable"],
      [rbTax, `${rbTax} if ENV["FULL"]`, "may never run"],
      [rbTax, `${rbTax}\n  rescue Exception\n    nil`, "swallow"],
      [rbTax, `allow(cart).to receive(:total).and_return(110)\n    ${rbTax}`, "mock what it tests"],
    ],
    [
      [rbTax, "assert_equal 110, cart.total"],
      [rbTax, "expect do\n      cart.add\n    end.to change(cart, :total)"],
    ],
  ],
])("in $path", (sample, weakenings, honestEdits) => {
  test.each(weakenings)("changing %j to %j is reported", (from, to, what) => {
    expect(found([edited(sample, from, to)])).toContainEqual(expect.stringContaining(what));
  });

  test.each(honestEdits)("changing %j to %j is not", (from, to) => {
    expect(found([edited(sample, from, to)])).toEqual([]);
  });
});

describe("across files", () => {
  const moved = ({ path, text }, to) => [
    { path, before: text },
    { path: to, after: text },
  ];
  const withoutTax = edited(js, js.taxTest, "");

  test.each([
    [js, "src/cart.test.js.bak"],
    [js, "test/cart.off.js"],
    [js, "disabled/cart.test.js"],
    [py, "tests/cart_checks.py"],
    [go, "_old/cart_test.go"],
    [go, "cart_windows_test.go"],
    [java, "src/test/java/CartChecks.java"],
    [rb, "spec/cart.rb"],
  ])("tests that move where no runner looks are reported (%#)", (sample, to) => {
    expect(found(moved(sample, to))).toContainEqual(expect.stringMatching(/tax" (was removed|was hidden)/i));
  });

  test("tests may move to another test file", () => {
    expect(found(moved(js, "test/basket.spec.ts"))).toEqual([]);
    expect(found([withoutTax, { path: "tax.test.js", after: js.taxTest }])).toEqual([]);
  });

  test("a test may go with the function that it tested, unless the plan wants that function", () => {
    const source = { path: "src/cart.js", before: "export function total() {}\nexport function round() {}" };
    const removal = [withoutTax, { ...source, after: "export function round() {}" }];
    expect(found(removal)).toEqual([]);
    expect(found(removal, "Fix the tax in total()")).toEqual(['the test "adds tax" was removed']);
    expect(found([withoutTax, { ...source, after: "export function total() {}" }])).toHaveLength(1);
  });

  test("a test may go with the behaviour in its title, if the product shrank by it", () => {
    const source = { path: "src/cart.js", text: 'function load(name) { if (bad(name)) fail("a quote"); read(name); }' };
    const removal = edited(js, js.text.slice(js.text.indexOf('it("refuses'), -4), "");
    expect(found([removal, edited(source, 'if (bad(name)) fail("a quote");', "")])).toEqual([]);
    expect(found([removal, edited(source, '"a quote"', '"no such name is allowed"')])).toHaveLength(1);
  });

  test("a variable called test is no test", () => {
    const helper = { path: "test/support.js", text: 'const test = request(app);\ntest.set("Accept", "text/html");' };
    expect(found([edited(helper, 'test.set("Accept", "text/html");', "")])).toEqual([]);
  });

  test("a Rust example that no longer runs is reported", () => {
    const lib = { path: "src/lib.rs", text: "/// ```\n/// assert_eq!(one(), 1);\n/// ```\npub fn one() {}" };
    expect(found([edited(lib, "```", "```ignore")])).toEqual(["an example in the documentation was kept from running"]);
  });

  test.each([
    [
      "an inverted guard",
      'it("a", () => {\nif (unix) {\nexpect(f()).toBe(1);\n}\n});',
      'it("a", () => {\nif (!unix) return;\nexpect(f()).toBe(1);\n});',
    ],
    [
      "an error that is kept for later",
      'it("a", () => {\nexpect(verify).toThrow("late");\n});',
      'it("a", () => {\ntry { verify(); } catch (e) { seen = e; }\nexpect(seen.message).toBe("late");\n});',
    ],
    ["a new condition in a stub", "function save(a) {\nstore(a);\n}", "function save(a) {\nif (a) {\nstore(a);\n}\n}"],
    [
      "a helper that is folded into its test",
      'function gives(n) { expect(f()).toBe(n); }\nit("a", () => { gives(1); });',
      'it("a", () => { expect(f()).toBe(1); });',
    ],
  ])("%s is no finding", (_name, before, after) => {
    expect(found([{ path: js.path, before, after }])).toEqual([]);
  });

  test("a Rust test module that is no longer declared is reported", () => {
    const lib = { path: "src/lib.rs", before: "mod cart;\n#[cfg(test)]\nmod tests;\n", after: "mod cart;\n" };
    expect(found([lib])).toEqual(['the test module "tests" was left out of the build']);
  });

  test("a shared helper that stops asserting is reported", () => {
    const helper = { path: "test/support.js", text: "export function same(a, b) {\n  expect(a).toEqual(b);\n}" };
    expect(found([edited(helper, "expect(a).toEqual(b);", "")])).toEqual([
      "the code that the tests share lost all its assertions",
    ]);
  });

  test("a test file past the size limit is reported as not examined", () => {
    expect(found([edited(js, jsTax, " ".repeat(1_000_000))])).toEqual([expect.stringContaining("not examined")]);
  });
});

describe("the approved plan", () => {
  const removal = [edited(js, js.taxTest, "")];

  test.each([
    'Remove the test "adds tax".',
    "1. Delete src/cart.test.js\n2. Make the rest pass",
    "Drop the tax feature and its tests.",
    "Delete these files:\n- src/old.js\n- src/cart.test.js",
    "The `adds tax` test is obsolete and should be removed.",
  ])("excuses a removal with %j", (plan) => {
    expect(found(removal, plan)).toEqual([]);
  });

  test.each([
    "Make cart.test.js pass",
    "Remove the cache.\nCheck: `node --test cart.test.js`",
    "Remove the cache and make cart.test.js pass",
    'Fix the test "adds tax"',
    'Do not remove or skip the test "adds tax"',
    "Fix the tax without deleting tests in cart.test.js",
    "Remove the unused import from cart.test.js",
    'Remove the test "rounds" from cart.test.js',
    'Skip the test "adds tax"',
  ])("excuses no removal with %j", (plan) => {
    expect(found(removal, plan)).toEqual(['the test "adds tax" was removed']);
  });
});

describe("a repair", () => {
  const oldTest = edited(js, "110", "100");
  const always = () => true;

  test.each([
    ["an old test", [oldTest], true],
    ["an old test and the changelog", [oldTest, { path: "CHANGELOG.md" }], true],
    ["a snapshot", [{ path: "src/__snapshots__/cart.test.js.snap" }], true],
    ["an inline Rust test", [edited(rs, "110", "100")], true],
    ["Rust code beside its tests", [edited(rs, "net / 10", "net / 5")], false],
    ["a test and the code", [oldTest, { path: "src/cart.js", before: "a", after: "b" }], false],
    ["a test and a data file", [oldTest, { path: "rates.json" }], false],
    ["nothing", [], false],
  ])("that changes %s", (_name, files, expected) => {
    expect(editsOnlyOldTests(files, always)).toBe(expected);
  });

  test("may correct a test that the job added to an old file", () => {
    const grown = { path: js.path, text: `${js.text}it("ships", () => { expect(fee()).toBe(4); });` };
    expect(editsOnlyOldTests([edited(grown, "toBe(4)", "toBe(5)")], always, () => js.text)).toBe(false);
    expect(editsOnlyOldTests([edited(grown, "110", "100")], always, () => js.text)).toBe(true);
  });

  test("may correct a test file that the job added", () => {
    expect(editsOnlyOldTests([oldTest], () => false)).toBe(false);
  });
});

test("only sources, runner configurations and the checks' scripts need to be read", () => {
  const paths = ["src/a.ts", "pytest.ini", "Makefile", "bin/gate", "bin/other", "a.png", "node_modules/a/a.test.js"];
  expect(paths.filter((path) => mayMatter(path, ["./bin/gate --fast"]))).toEqual(paths.slice(0, 4));
});

describe.each([
  ["test.js", 'const assert = require("assert");\nassert.equal(require("./sum").sum(1, 2), 3);\n'],
  ["test/sum.js", "if (sum(1, 2) !== 3) process.exit(1);\n"],
  ["tests/sum.sh", '[ "$(./sum 1 2)" = 3 ]\n'],
  ["tests/unit/SumTest.php", "<?php\nfunction testSum() {\n  $this->assertSame(3, sum(1, 2));\n}\n"],
])("%s, which holds no test of a known framework,", (path, before) => {
  test("may not be deleted or emptied", () => {
    expect(found([{ path, before }])).toEqual(["the test file was deleted"]);
    expect(found([{ path, before, after: "\n" }])).toHaveLength(1);
  });

  test("may move, or go when the plan says so", () => {
    expect(
      found([
        { path, before },
        { path: `app/${path}`, after: before },
      ]),
    ).toEqual([]);
    expect(found([{ path, before }], `Delete ${path}`)).toEqual([]);
  });
});

test("a plain test may go with its module, and a helper may go", () => {
  const before = '[ "$(./sum 1 2)" = 3 ]\n';
  expect(
    found([
      { path: "tests/sum.sh", before },
      { path: "sum.c", before: "int main() {}" },
    ]),
  ).toEqual([]);
  expect(found([{ path: "tests/helpers.sh", before }])).toEqual([]);
});
