import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { parseTaskFile } from "../../domain/tasks/task-file.ts";
import { jsonSchemas } from "../setup/json-schema.ts";
import { headless, modified, projectFile, userFile } from "../support/headless.ts";

const task = (name: string, fields = {}) => ({ name, prompt: `do ${name}`, ...fields });

async function listed(options) {
  const app = headless(options);
  await app.run("list");
  return {
    ...app,
    names: [...app.lastSaid().matchAll(/^ +\d+\. (.+?)(?: ⚡| \(project\)| - |$)/gm)].map(([, name]) => name),
  };
}

describe("which tasks there are", () => {
  test("without config, the built-ins in their order", async () => {
    expect((await listed({})).names.join()).toBe(
      "Review changes,Review code,Cleanup,Security,Performance,Propose features,Browse commits,Build,Tests,Readme,Release,Commit",
    );
  });

  test.each([[{ report: false }], [{ tasks: [] }], [[]], [""], ["// nothing yet\n"]])(
    "%j keeps the built-ins",
    async (user) => {
      const app = await listed({ user });
      expect(app.names).toHaveLength(12);
      expect(app.said("warning")).toBe("");
    },
  );

  test("one task in either file replaces the built-ins", async () => {
    expect((await listed({ project: [task("mine")] })).names).toEqual(["mine"]);
  });

  test("builtIns keeps them, and an unknown name that is one of theirs says so", async () => {
    const kept = await listed({ user: { builtIns: true, tasks: [task("mine"), task("commit")] } });
    expect(kept.names).toHaveLength(14);
    await kept.run("COMMIT");
    expect(kept.agent.prompts).toEqual(["do commit"]);

    const hidden = headless({ user: [task("mine")] });
    expect(await hidden.run("tests")).toBe("failed");
    expect(hidden.lastSaid()).toContain(
      '"Tests" is a built-in task, and do-always.json hides those. Set "builtIns": true',
    );
  });

  test.each([
    [{}, {}, "project"],
    [{ merge: "append" }, {}, "user"],
    [{ merge: "append" }, { merge: "override" }, "project"],
  ])("user %j and project %j run the %s's task where all is trusted", async (user, project, winner) => {
    const app = await listed({
      settings: { defaultProjectTrust: "always" },
      user: { ...user, tasks: [task("a", { prompt: "user" })] },
      project: { ...project, tasks: [task("a", { prompt: "project" }), task("b")] },
    });
    await app.run("a");
    expect(app.names).toEqual(["a", "b"]);
    expect(app.agent.prompts).toEqual([winner]);
  });

  test("names that differ in case are two tasks, each found by its own spelling", async () => {
    const app = headless({ user: [task("build"), task("Build")] });
    for (const name of ["Build", "build", "BUILD"]) await app.run(name);
    expect(app.agent.prompts).toEqual(["do Build", "do build", "do build"]);
  });

  test("categories ignore case, with the known ones first and the rest after Other", async () => {
    const categories = ["zeta", "ops", undefined, "Alpha", "PLAN", "plan"];
    const app = await listed({ user: categories.map((category, index) => task(`t${index}`, { category })) });
    expect(app.lastSaid().match(/^\S.*/gm)).toEqual(["Plan", "Ops", "Other", "Alpha", "Zeta"]);
  });

  test("an edit applies at the next use", async () => {
    const app = await listed({ user: [task("old")] });
    await app.files.write(userFile, JSON.stringify([task("new")]));
    expect(await app.run("new")).toBe("done");
  });

  test("an untrusted project's file is ignored, with a notice", async () => {
    const app = await listed({ user: [task("mine")], project: [task("theirs")], trusted: false });
    expect(app.names).toEqual(["mine"]);
    expect(app.said("warning")).toContain(`${projectFile} is in a project that is not trusted`);
  });

  test.each([
    [{}, {}, "f4"],
    [{ shortcut: "Ctrl + Shift + D" }, {}, "ctrl+shift+d"],
    [{ shortcut: "f6" }, { shortcut: null }, undefined],
    [{ shortcut: "" }, {}, undefined],
    [{ shortcut: "d" }, {}, "f4"],
  ])("user %j and project %j give the shortcut %s", async (user, project, shortcut) => {
    const { files, ui } = headless({ user, project });
    const config = new TaskConfig({ cwd: "/project", agentDir: "/agent", isTrusted: () => true }, files, ui);
    expect((await config.load()).catalog.shortcut).toBe(shortcut);
  });
});

describe("files as people write them", () => {
  test("a BOM, CRLF, comments, trailing commas and any letter case", async () => {
    const user =
      '\uFEFF{\r\n// mine\r\n"Markers": "ASCII", "Tasks": [{"Name": "a", "PROMPT": "p", "auto_run": true, "when": "Git", /* x */\r\n"guards": [{"Type": "requirebranch", "Value": "dev"},],},],\r\n}';
    const app = await listed({ user });
    expect(app.said()).toBe("Other\n  1. a !");
    await app.run("a");
    expect(app.lastSaid()).toContain('needs the branch "dev"');
  });

  test.each([
    ["aliases", "r"],
    ["autoRun", "yes"],
    ["browser", "files"],
    ["guards", { type: "requireDirty" }],
    ["mode", 3],
    ["when", { brnch: "dev" }],
    ["when", { file: "../outside" }],
    ["when", { file: "/etc/passwd" }],
  ])("a bad %s (%j) costs only that field", async (field, value) => {
    const app = headless({ user: [task("a", { [field]: value })] });
    await app.run("a");
    expect(app.agent.prompts).toEqual(["do a"]);
    expect(app.said("warning")).toContain(`${userFile}: task "a": "${field}" is ignored: it must be`);
  });

  test("a bad guard leaves the others in force", async () => {
    const app = headless({ user: [task("a", { guards: [{ type: "requireBranch" }, { type: "requireDirty" }] })] });
    expect(await app.run("a")).toBe("failed");
    expect(app.said()).toMatch(/"guards" item 1 is ignored[\s\S]*the working tree is clean/);
  });

  test("a mistyped key is pointed out, and an unrelated one is not", async () => {
    const app = await listed({ user: { $schema: "x", comment: "y", tasks: [task("a", { gaurds: [] })] } });
    expect(app.said("warning")).toBe(
      `${userFile}: task "a": "gaurds" is ignored: there is no such field. Did you mean "guards"?`,
    );
  });

  test("a task without a name or a prompt costs only itself, and is warned about once", async () => {
    const app = await listed({ user: [{ prompt: "p" }, { name: "b" }, 7, task("c")] });
    await app.run("list");
    expect(app.names).toEqual(["c"]);
    expect(app.said("warning").match(/task \S+ is ignored/g)).toEqual([
      "task 1 is ignored",
      'task "b" is ignored',
      "task 3 is ignored",
    ]);
  });

  test.each([
    ['[\n  {"name": "a" "prompt": "p"}\n]', "line 2, column 16: comma expected"],
    ["[".repeat(100_000), "line 1, column 33: nested more than 32 levels deep"],
    ['"text"', "it must hold a list of tasks"],
    ['{"name": "a", "prompt": "p"}', "it holds one bare task"],
  ])("an unreadable file is named with its cause and left alone (%#)", async (user, cause) => {
    const app = await listed({ user, project: [task("other")] });
    expect(app.said("warning")).toContain(`${userFile} cannot be read: ${cause}`);
    expect(app.names).toEqual(["other"]);
    expect(app.files.texts.get(userFile)).toBe(user);
  });

  test("with no one watching, a built-in task does not stand in for one in an unreadable file", async () => {
    const app = headless({ user: '[{"name": "build" "prompt": "mine"}]' });
    expect([await app.run("build"), app.agent.prompts]).toEqual(["failed", []]);
  });

  test("any JSON in any field leaves the rest of the task standing", () => {
    const field = fc.constantFrom(
      "aliases",
      "when",
      "guards",
      "mode",
      "category",
      "hidden",
      "__proto__",
      "constructor",
    );
    fc.assert(
      fc.property(field, fc.jsonValue({ maxDepth: 4 }), (name, value) => {
        const text = `[{"name": "a", "prompt": "p", "${name}": ${JSON.stringify(value)}}]`;
        expect(parseTaskFile(text, "user", () => {}).tasks).toMatchObject([{ name: "a", prompt: "p" }]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("a file cut off anywhere is refused with a position", () => {
    const text = JSON.stringify({ tasks: [task("a", { when: { git: true } })], chains: { x: ["a"] } }, null, 2);
    for (let length = 1; length < text.length; length++) {
      expect(parseTaskFile(text.slice(0, length), "user", () => {}).reason).toMatch(/^line \d+, column \d+: /);
    }
  });
});

describe("what ships", () => {
  test("the sample runs its chain without a warning", async () => {
    const user = readFileSync(new URL("../../docs/do-always.sample.json", import.meta.url), "utf8");
    const app = headless({ user, files: { "/project/package.json": "{}" }, git: { changes: [modified("a")] } });
    expect(await app.run("chain ship")).toBe("done");
    expect(app.said("warning")).toBe("");
  });

  test.each(jsonSchemas)("the JSON Schema of $name is up to date (npm run schema)", ({ file, text }) => {
    expect(readFileSync(file, "utf8")).toBe(text);
  });
});
