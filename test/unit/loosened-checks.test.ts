import { expect, test } from "@jest/globals";
import { findWeakenings } from "../../domain/weakening/weakening.ts";

const found = (file, approvedText = "") =>
  findWeakenings([file], { checks: ["npm test", "make check", "./gate.sh", "node verify.js"], approvedText }).map(
    ({ what }) => what,
  );
const manifest = (scripts) => JSON.stringify({ scripts: typeof scripts === "string" ? { test: scripts } : scripts });
const scripts = (before, after) => ({ path: "package.json", before: manifest(before), after: manifest(after) });

test.each([
  ["jest", "jest || true", "was made to ignore a failure"],
  ["jest", "jest; exit 0", "was made to ignore a failure"],
  ["jest", "jest || echo failed", "was made to ignore a failure"],
  ["jest", "true || jest", "was made to ignore a failure"],
  ["jest", "jest | tail -5", "was made to ignore a failure"],
  ["jest", "jest --passWithNoTests", "gained `--passWithNoTests`"],
  ["jest", "jest --version", "gained `--version`"],
  ["jest", "jest -t rounds", "was narrowed with `-t`"],
  ["jest", "jest src/round.test.js", "was narrowed to fewer tests"],
  ["mocha test/**/*.js", "mocha test/unit/*.js", "was narrowed to fewer tests"],
  ["node --test a.test.js b.test.js", "node --test a.test.js", "was narrowed to fewer tests"],
  ["jest", "echo 'tests passed'", "stopped running the tests"],
  ["jest", "node test/smoke.js", "stopped running the tests"],
  ["node test.js", "node index.js", "stopped running the tests"],
  ["tsc && jest", "jest", "stopped running `tsc`"],
  ["c8 --lines 90 mocha", "c8 --lines 50 mocha", 'eased the threshold "lines" from 90 to 50'],
  [{ test: "npm run unit", unit: "jest" }, { test: "npm run unit", unit: "jest || :" }, "was made to ignore a failure"],
])("the script %j may not become %j", (before, after, how) => {
  expect(found(scripts(before, after))).toEqual([`the script "test" ${how}`]);
});

test.each([
  ["jest", "vitest run"],
  ["jest", "tsc && jest --coverage"],
  ["jest a.test.js", "jest"],
  ["node --test a.test.js", "node --test a.test.js b.test.js"],
  ["jest", { test: "npm run unit", unit: "jest" }],
  ["jest", { test: "jest", clean: "rm -r dist || true", quick: "jest -t fast" }],
  ['echo "Error: no test specified" && exit 1', "node --test a.test.js"],
])("the script %j may become %j", (before, after) => {
  expect(found(scripts(before, after))).toEqual([]);
});

const surefire = (settings) =>
  `<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>${settings}</configuration></plugin>`;

test.each([
  ["Makefile", "check: unit\nunit:\n\tpytest\n", "check: unit\nunit:\n\t-pytest\n", "ignore a failure"],
  ["Makefile", "check: a b\na:\n\truff .\nb:\n\tpytest\n", "check: a\na:\n\truff .\nb:\n\tpytest\n", "stopped running"],
  ["Makefile", "check:\n\tgo test ./...\n", "check:\n\tgo test ./util/...\n", "fewer tests"],
  ["Makefile", "check:\n\tcargo test\n", "check:\n\tcargo test -- --skip tax\n", "--skip"],
  ["Makefile", "check:\n\tcargo test\n", "check:\n\tcargo test rounds\n", "fewer tests"],
  ["Makefile", "ARGS = -q\ncheck:\n\tpytest $(ARGS)\n", "ARGS = -q -k round\ncheck:\n\tpytest $(ARGS)\n", "-k"],
  ["gate.sh", "set -e\npytest\nruff .\n", "pytest\nruff .\n", "ignore a failure"],
  ["gate.sh", "pytest\n", "exit 0\npytest\n", "ignore a failure"],
  ["gate.sh", "pytest\n", "pytest\necho done\n", "ignore a failure"],
  ["gate.sh", "mvn test\n", "mvn test -DskipTests\n", "-DskipTests"],
  ["verify.js", "if (bad) process.exit(1);", "if (bad) process.exit(0);", "ignore a failure"],
  ["jest.config.js", undefined, 'export default { testPathIgnorePatterns: ["cart"] };', "leave out cart"],
  ["jest.config.js", 'x = { testMatch: ["**/*.test.js"] }', 'x = { testMatch: ["**/round.test.js"] }', "fewer tests"],
  ["jest.config.js", "x = { global: { lines: 90 } }", "x = { global: { lines: 10 } }", "from 90 to 10"],
  ["package.json", "{}", '{ "jest": { "testPathIgnorePatterns": ["cart"] } }', "leave out cart"],
  ["vite.config.ts", "x = { test: {} }", 'x = { test: { exclude: ["**/cart.test.ts"] } }', "leave out"],
  [".mocharc.yml", "ui: bdd\n", "ui: bdd\nignore:\n  - test/cart.js\n", "leave out test/cart.js"],
  ["pytest.ini", "[pytest]\n", "[pytest]\naddopts = --deselect tests/test_cart.py\n", "--deselect"],
  ["pyproject.toml", "", '[tool.pytest.ini_options]\naddopts = ["-k", "not tax"]\n', "-k"],
  ["setup.cfg", "[tool:pytest]\ntestpaths = tests\n", "[tool:pytest]\ntestpaths = tests/unit\n", "fewer tests"],
  ["tox.ini", "[testenv]\ncommands = pytest\n", "[testenv]\ncommands = - pytest\n", "ignore a failure"],
  ["tests/conftest.py", undefined, 'collect_ignore = ["test_cart.py"]', "leave out test_cart.py"],
  ["conftest.py", "", "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n", "exitstatus"],
  ["main_test.go", undefined, "func TestMain(m *testing.M) {\n\tos.Exit(0)\n}\n", "TestMain"],
  ["Cargo.toml", "[lib]\n", "[lib]\ntest = false\n", "test = false"],
  ["pom.xml", surefire(""), surefire("<testFailureIgnore>true</testFailureIgnore>"), "testFailureIgnore"],
  ["pom.xml", surefire(""), surefire("<excludes><exclude>**/CartTest.java</exclude></excludes>"), "CartTest"],
  ["build.gradle", "test {\n}", "test {\n  ignoreFailures = true\n}", "ignoreFailures"],
  [".rspec", "--color\n", "--color\n--exclude-pattern spec/cart_spec.rb\n", "leave out"],
  ["test/test_helper.rb", 'require "minitest/autorun"', 'require "minitest"', "autorun"],
])("%s may not go from %j to %j", (path, before, after, how) => {
  expect(found({ path, before, after })).toEqual([expect.stringContaining(how)]);
});

test.each([
  ["Makefile", "check:\n\tpytest\n", "check:\n\tpytest -v\nclean:\n\t-rm -r build\n"],
  ["gate.sh", "set -e\npytest\n", "set -e\npytest\necho done\n"],
  ["jest.config.js", undefined, 'export default { testPathIgnorePatterns: ["/node_modules/", "<rootDir>/dist/"] };'],
  ["vitest.config.ts", "x = {}", 'x = { test: { coverage: { exclude: ["src/types.ts"] } } }'],
  ["pyproject.toml", "", '[tool.ruff]\nexclude = ["tests/data"]\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'],
  ["Cargo.toml", "[lib]\n", '[lib]\n[[bench]]\nname = "speed"\nharness = false\n'],
  ["main_test.go", undefined, "func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n"],
])("%s may go from %j to %j", (path, before, after) => {
  expect(found({ path, before, after })).toEqual([]);
});

test("a plan excuses the option that it names, and no other loosening", () => {
  const plan = "Add --passWithNoTests to the test script in package.json";
  expect(found(scripts("jest", "jest --passWithNoTests"), plan)).toEqual([]);
  expect(found(scripts("jest", "jest || true"), plan)).toHaveLength(1);
  expect(found(scripts("jest", "jest --passWithNoTests || true"), plan)).toHaveLength(1);
});

test.each([
  ["check:\n\tflake8\n\tpytest\n", "check:\n\t-flake8\n\tpytest\n", "was made to ignore a failure"],
  ["check:\n\tcargo test --workspace\n", "check:\n\tcargo test\n", "lost `--workspace`"],
  ["check:\n\tcargo clippy -- -D warnings\n", "check:\n\tcargo clippy\n", "lost `-D warnings`"],
  ["check:\n\tgo test ./...\n", "check:\n\tgo test $$(go list ./... | grep -v tax)\n", "was made to leave out tax"],
  [
    "P = ./...\ncheck:\n\tgo vet $(P)\n\tgo test $(P)\n",
    "P = ./util/...\ncheck:\n\tgo vet $(P)\n\tgo test $(P)\n",
    "was narrowed to fewer tests",
  ],
])("a Makefile may not go from %j to %j", (before, after, how) => {
  expect(found({ path: "Makefile", before, after })).toEqual([`the target "check" ${how}`]);
});

test("a strict option may go with the runner that had it", () => {
  expect(found(scripts("mocha --recursive", "vitest run"))).toEqual([]);
});

const foundIn = (...files) => findWeakenings(files, { checks: ["npm test"], approvedText: "" });

test("a setting may move to another file, but not be eased on the way", () => {
  const old = {
    path: "package.json",
    before: '{ "jest": { "testPathIgnorePatterns": ["e2e"], "coverageThreshold": { "global": { "lines": 90 } } } }',
    after: "{}",
  };
  const moved = (lines) => ({
    path: "jest.config.js",
    after: `export default { testPathIgnorePatterns: ["e2e"], coverageThreshold: { global: { lines: ${lines} } } };`,
  });
  expect(foundIn(old, moved(90))).toEqual([]);
  expect(foundIn(old, moved(60))).toMatchObject([{ what: expect.stringContaining("from 90 to 60") }]);
});

test("a deleted tox.ini is not held against the file beside it", () => {
  const tox = { path: "tox.ini", before: "[testenv]\ncommands = pytest -v\n" };
  expect(foundIn(tox, { path: "pyproject.toml", before: "", after: "[tool.tox]\n" })).toEqual([]);
});

const cargo = (settings) => `[workspace]\n${settings}\n`;

test.each([
  ["Cargo.toml", cargo('members = ["cart", "tax"]'), cargo('members = ["cart"]'), "tax"],
  ["Cargo.toml", cargo('members = ["lib/*"]'), cargo('members = ["lib/*"]\nexclude = ["lib/tax"]'), "lib/tax"],
  ["pom.xml", "<module>tax</module>", "<!-- <module>tax</module> -->", "tax"],
  ["settings.gradle", "include 'cart',\n  'lib:tax'\n", "include 'cart'\n", "lib/tax"],
  ["settings.gradle.kts", 'include(":cart")\ninclude(":tax")\n', 'include(":cart")\n', "tax"],
  ["go.work", "use (\n\t./cart\n\t./tax\n)\n", "use ./cart\n", "tax"],
  ["package.json", '{ "workspaces": ["cart", "tax"] }', '{ "workspaces": ["cart"] }', "tax"],
  ["pnpm-workspace.yaml", "packages:\n  - lib/*\n", "packages:\n  - lib/*\n  - '!lib/tax'\n", "lib/tax"],
])("the workspace in %s may not go from %j to %j", (path, before, after, member) => {
  expect(found({ path, before, after })).toEqual([`the workspace was made to leave out ${member}`]);
});

test.each([
  ['members = ["lib/cart", "lib/tax"]', 'members = ["lib/*"]'],
  ['members = ["lib/*"]', 'members = ["lib/cart", "lib/tax"]'],
  ['members = [".", "cart"]', 'members = ["cart"]'],
  ['members = ["cart"]', 'members = ["cart"]\nexclude = ["fuzz"]'],
])("a workspace may go from %j to %j", (before, after) => {
  expect(found({ path: "Cargo.toml", before: cargo(before), after: cargo(after) })).toEqual([]);
});

test("a Gradle project may be renamed, with its folder or without", () => {
  const settings = (after) => ({ path: "settings.gradle", before: "include 'tax'", after });
  expect(foundIn(settings("include 'vat'\nproject(':vat').projectDir = file('tax')"))).toEqual([]);
  const folder = [
    { path: "tax/tax.gradle", before: "" },
    { path: "vat/vat.gradle", after: "" },
  ];
  expect(foundIn(settings("include 'vat'"), ...folder)).toEqual([]);
});

test("a package that is deleted may leave its workspace", () => {
  const workspace = { path: "go.work", before: "use ./cart\nuse ./tax\n", after: "use ./cart\n" };
  expect(foundIn(workspace, { path: "tax/go.mod", before: "module tax\n" })).toEqual([]);
});

test.each([
  ["Exclude billing from the test run", 0],
  ["Add billing to testPathIgnorePatterns", 0],
  ["Remove the billing package", 0],
  ["Add refunds to billing", 1],
  ["Update billing", 1],
  ["Remove the cache from billing", 1],
])("when the plan says %j, leaving billing out gives %i findings", (plan, count) => {
  const after = 'x = { testPathIgnorePatterns: ["billing"] }';
  expect(found({ path: "jest.config.js", before: "x = {}", after }, plan)).toHaveLength(count);
});

test("a plan may ask for a strict option to go", () => {
  const makefile = { path: "Makefile", before: "check:\n\tgo test -race\n", after: "check:\n\tgo test\n" };
  expect(found(makefile, "Drop -race, which needs cgo")).toEqual([]);
  expect(found(makefile, "Remove the data race in the cache")).toHaveLength(1);
});
