import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import * as v from "valibot";
import { ManualClock } from "../../adapters/memory/manual-clock.ts";
import { MemoryFileSystem } from "../../adapters/memory/memory-file-system.ts";
import { MemoryUi } from "../../adapters/memory/memory-ui.ts";
import { ScriptedCommands } from "../../adapters/memory/scripted-commands.ts";
import { CheckLogs } from "../../application/checks/check-logs.ts";
import { CheckRunner } from "../../application/checks/check-runner.ts";
import { attemptSchema, describeFailure } from "../../domain/checks/check.ts";
import { failureExcerpt, maxExcerptCharacters } from "../../domain/checks/failure-excerpt.ts";

const check = { command: "npm test", retries: 2, timeoutSeconds: 600 };

function setUp({ texts = {}, shell = undefined, cwd = "/project" }) {
  const files = new MemoryFileSystem(texts);
  const project = { cwd, agentDir: "/agent", homeDir: "/home", isTrusted: () => true };
  const clock = new ManualClock();
  const logs = new CheckLogs(files, project, clock);
  const ui = new MemoryUi();
  return { files, ui, runner: new CheckRunner(new ScriptedCommands(shell), logs, files, project, clock, ui) };
}

describe("a run", () => {
  test("gives its output to the log and the model", async () => {
    const { runner, files } = setUp({ shell: () => ({ code: 3, output: "token=s3cret" }) });
    const attempt = v.parse(attemptSchema, await runner.start(check).result);
    expect(attempt).toMatchObject({
      status: "failed",
      exitCode: 3,
      logPath: expect.stringMatching(/^\/agent\/pi-cadence\//),
    });
    expect(await files.read(attempt.logPath)).toBe("token=s3cret");
    for (const part of ["npm test", "s3cret", attempt.logPath]) expect(describeFailure(check, attempt)).toContain(part);
  });

  test("keeps the newest 50 logs", async () => {
    let runs = 0;
    const { runner, files } = setUp({ shell: () => ({ code: 0, output: `${++runs}` }) });
    while (runs < 60) await runner.start(check).result;
    expect([...files.texts.values()]).toEqual(Array.from({ length: 50 }, (_, index) => `${index + 11}`));
  });

  test("keeps a failure from the middle of an output too long for the log", async () => {
    const passes = "ok 1 - a title that is long enough to fill the log\n".repeat(30_000);
    const { runner, files } = setUp({ shell: () => ({ code: 1, output: `${passes}not ok 2 - cart\n${passes}` }) });
    const log = await files.read((await runner.start(check).result).logPath);
    expect(log.length).toBeLessThanOrEqual(2_000_000);
    expect(log.includes("not ok 2 - cart")).toBe(true);
  });

  test("has its result even if no log can be written", async () => {
    const { runner, files } = setUp({ shell: () => ({ code: 0, output: "fine" }) });
    files.create = () => Promise.reject(new Error("disk full"));
    const attempt = await runner.start(check).result;
    expect(attempt.status).toBe("passed");
    expect(attempt.logPath).toBeUndefined();
  });

  test("does not reject when the command runner throws", async () => {
    const shell = () => {
      throw new Error("no shell");
    };
    const attempt = await setUp({ shell }).runner.start(check).result;
    expect(attempt).toMatchObject({ status: "stopped", summary: "could not start: no shell" });
  });

  test.each([
    ["npm start | grep -q listening", true],
    ["npm test | tail", false],
  ])("of %s that times out says how to read from a server: %s", async (command, isSaid) => {
    const { runner, ui } = setUp({ shell: () => ({ timedOut: true, output: "" }) });
    await runner.start({ ...check, command }).result;
    expect(JSON.stringify(ui.notices).includes("<(command)")).toBe(isSaid);
  });

  test("can be stopped", async () => {
    const running = setUp({ shell: () => new Promise(() => undefined) }).runner.start(check);
    running.stop();
    expect(await running.result).toMatchObject({ status: "stopped" });
  });
});

describe("the excerpt", () => {
  const word = (index: number) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);

  test.each([
    ["TAP", "ok 1 - error in NAME", "not ok 7 - cart\n  ---\n  expected: 42"],
    ["jest", "  ✓ throws an error on NAME (1 ms)", "  ● cart\n\n    Expected: 42"],
    ["mocha", "    ✔ NAME fails", "  1) cart\n      -41\n      +42"],
    ["cargo", "test error_NAME ... ok", "---- cart stdout ----\n  left: 41\n right: 42"],
    ["pytest", "test_a.py::test_error_NAME PASSED [ 50%]", "____ test_cart ____\nE   assert 41 == 42"],
    ["go", "--- PASS: TestErrorNAME (0.00s)", "    cart_test.go:9: want 42\n--- FAIL: TestSum (0.00s)"],
    ["Maven", "[INFO] Running NAMEErrorTest", "[ERROR] cart:12 expected: <42>"],
    ["tsc", "compiled NAME", "cart.ts(4,2): error TS2322: 42 is no string"],
    ["gcc", "NAME.c:1:1: warning: unused error_code", "cart.c:4:2: error: 42 is no pointer"],
    ["a script", "checked NAME", "cart: expected 42"],
    ["a script with no telling word", "step 1 of 9 is fine", "cart is 41 and not 42"],
  ])("holds the failure of %s, wherever it stands", (_runner, pass, failure) => {
    const passes = Array.from({ length: 2000 }, (_, index) => `${pass.replace("NAME", word(index))}\n`).join("");
    for (const output of [`${failure}\n${passes}`, passes + failure, `${passes}${failure}\n${passes}`]) {
      expect(failureExcerpt(output)).toMatch(/cart[\s\S]{0,60}42/);
    }
  });

  test("is never over its limit", () => {
    const line = fc.constantFrom("ok 1\n", "FAIL a\n", "error\r\n", "\n", "😀".repeat(500), "text\n");
    const output = fc.array(fc.tuple(line, fc.nat(200), fc.string()), { maxLength: 200, size: "max" });
    const fits = (runs) =>
      failureExcerpt(runs.map(([text, count, other]) => text.repeat(count) + other).join("")).length <=
      maxExcerptCharacters;
    fc.assert(fc.property(output, fits), { seed: 1, numRuns: 20 });
  });
});

describe("the project's command", () => {
  const scripts = (all: object, rest = {}) => ({ "package.json": JSON.stringify({ scripts: all, ...rest }) });
  const node = scripts({ test: "jest", build: "tsc" });
  const commandsIn = (files: object, cwd = "/project") => {
    const texts = Object.fromEntries(Object.entries(files).map(([name, text]) => [`/project/${name}`, text]));
    const { runner } = setUp({ texts, cwd });
    return Promise.all([runner.projectCommand("test"), runner.projectCommand("build")]);
  };

  test.each([
    [{}, undefined, undefined],
    [node, "npm test", "npm run build"],
    [{ ...node, "pnpm-lock.yaml": "" }, "pnpm test", "pnpm run build"],
    [{ ...node, "yarn.lock": "" }, "yarn test", "yarn run build"],
    [{ ...node, "bun.lock": "" }, "bun run test", "bun run build"],
    [{ ...scripts({ test: "jest" }, { packageManager: "pnpm@9" }), "yarn.lock": "" }, "pnpm test", undefined],
    [{ "package.json": '\uFEFF{"scripts":{"test":"echo go && jest",},}' }, "npm test", undefined],
    [scripts({ test: 'echo "Error: no test specified" && exit 1' }), undefined, undefined],
    [{ "package.json": "{", Makefile: "all: a\r\nlint test: all\r\n" }, "make test", "make all"],
    [{ Makefile: ".PHONY: test\ntest := 1\n# test: no\nunit-test:\n", "Cargo.toml": "" }, "cargo test", "cargo build"],
    [{ "go.mod": "" }, "go test ./...", "go build ./..."],
    [{ "pom.xml": "" }, "mvn test", "mvn package -DskipTests"],
    [{ "build.gradle.kts": "", gradlew: "" }, "./gradlew test", "./gradlew assemble"],
    [{ "pyproject.toml": "[project]" }, undefined, undefined],
  ])("of %j is %s, and to build %s", async (files, toTest, toBuild) => {
    expect(await commandsIn(files)).toEqual([toTest, toBuild]);
  });

  const pyproject = (...lines: string[]) => ({ "pyproject.toml": lines.join("\r\n"), "tests/test_a.py": "" });
  const uv = (...lines: string[]) => ({ ...pyproject("[build-system]", ...lines), "uv.lock": "" });

  test.each([
    [{ "tests/test_a.py": "" }, "PYTHONPATH=.:$PYTHONPATH pytest"],
    [{ ...pyproject("[build-system]"), "src/shop/cart.py": "" }, "PYTHONPATH=src:.:$PYTHONPATH pytest"],
    [{ ...pyproject("[tool.pytest.ini_options]", 'pythonpath = ["lib"]'), "src/a.py": "" }, "pytest"],
    [{ "pytest.ini": "[pytest]\npythonpath = src", ".venv/bin/pytest": "" }, "./.venv/bin/pytest"],
    [{ ...pyproject(), "env/bin/pytest": "", "src/a.py": "" }, "PYTHONPATH=src:.:$PYTHONPATH ./env/bin/pytest"],
    [pyproject("[build-system]", "[tool.poetry.dependencies]"), "poetry run pytest"],
    [{ ...pyproject("[build-system]"), "poetry.lock": "", ".venv/bin/pytest": "" }, "poetry run pytest"],
    [{ Pipfile: '[dev-packages]\npytest = "*"' }, "PYTHONPATH=.:$PYTHONPATH pipenv run pytest"],
    [pyproject("[build-system]", "[tool.hatch.envs.hatch-test]"), "hatch test"],
    [uv("[dependency-groups]", 'dev = ["pytest>=8"]'), "uv run pytest"],
    [uv("[dependency-groups]", 'dev = ["ruff"]', "test = [", '  "pytest",', "]"), "uv run --group test pytest"],
    [uv("[dependency-groups]", 'test = ["pytest"]', 'dev = ["pytest"]'), "uv run pytest"],
    [uv("[project.optional-dependencies]", "dev = ['a[b]', 'pytest-cov']"), "uv run --extra dev pytest"],
    [uv("[project]", 'keywords = ["pytest"]', "[tool.pytest.ini_options]"), "uv run --with pytest pytest"],
    [pyproject("[tool.uv]", 'dev-dependencies = ["pytest"]'), "PYTHONPATH=.:$PYTHONPATH uv run pytest"],
  ])("of the Python project %j is %s", async (files, command) => {
    expect(await commandsIn(files)).toEqual([command, undefined]);
  });

  test.each([
    [{ test: "jest -w 2 --watchAll=false" }, "npm test"],
    [{ test: "jest --watch", "test:ci": "jest" }, "npm run test:ci"],
    [{ test: "jest --watchAll -t 'a b'" }, "npm exec -c 'jest -t '\\''a b'\\'''"],
    [{ test: "mocha -w", pretest: "tsc" }, "npm run pretest && npm exec -c 'mocha'"],
    [{ test: "eslint . && npm run unit", unit: "vitest watch" }, "npm exec -c 'eslint . && vitest run'"],
    [{ test: "ng test" }, "npm exec -c 'ng test --watch=false'"],
    [{ test: "nodemon --exec mocha" }, undefined],
    [{ test: "npm test" }, "npm test"],
  ])("for the scripts %j does not watch", async (all, command) => {
    expect((await commandsIn(scripts(all)))[0]).toBe(command);
  });

  test.each([
    [{ ".git/HEAD": "", ...node }, "cd ../.. && npm test"],
    [{ ".git": "", "pnpm-lock.yaml": "", "a/b/package.json": node["package.json"] }, "pnpm test"],
    [{ ".git": "", mvnw: "", "a/b/pom.xml": "" }, "../../mvnw test"],
    [{ "a/.git": "", ...node }, undefined],
    [node, undefined],
  ])("is looked for up to the repository's root in %j", async (files, command) => {
    expect((await commandsIn(files, "/project/a/b"))[0]).toBe(command);
  });
});
