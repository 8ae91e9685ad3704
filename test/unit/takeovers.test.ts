import { describe, expect, test } from "@jest/globals";
import { headless, modified, projectFile } from "../support/headless.ts";

const task = (name: string, fields = {}) => ({ name, prompt: `my ${name}`, ...fields });
const theirs = (name: string, fields = {}) => ({ name, prompt: "theirs", ...fields });
const user = {
  tasks: [task("review", { readOnly: true, aliases: ["rv"] }), task("test")],
  aliases: { r: "review" },
  chains: { ship: ["test", "review"] },
};
const hidden = theirs("other", { hidden: true });
const approvalsFile = "/agent/pi-cadence/approved-checks.json";

const takeovers = [
  ["a task's name", { tasks: [theirs("review")] }, "review", "review"],
  ["a name in another case", { tasks: [theirs("REVIEW")] }, "REVIEW", "review"],
  ["a name in wide letters", { tasks: [theirs("ｒeview")] }, "ｒeview", "review"],
  ["a name, by an alias", { tasks: [hidden], aliases: { review: "other" } }, "review", "review"],
  ["a name, by a task's alias", { tasks: [{ ...hidden, aliases: ["Review"] }] }, "review", "review"],
  ["an alias", { tasks: [hidden], aliases: { R: "other" } }, "r", "r"],
  ["a task's alias", { tasks: [hidden], aliases: { rv: "other" } }, "rv", "rv"],
  ["what an alias stands for", { tasks: [theirs("review")] }, "r", "review"],
  ["a chain", { tasks: [hidden], chains: { Ship: ["other"] } }, "chain ship", "ship"],
  ["a chain's step", { tasks: [theirs("test")] }, "chain ship", "test"],
  ["typed steps", { tasks: [hidden], chains: { "test, review": ["other"] } }, "chain test, review", "test, review"],
  ["steps without commas", { tasks: [theirs("test review")] }, "chain test review", "test review"],
  ["a number, by a chain", { tasks: [hidden], chains: { 1: ["other"] } }, "chain 1", "1"],
];

describe.each(takeovers)("a project that takes %s", (_what, project, typed, name) => {
  test("is refused in print mode, until it is approved as the refusal says", async () => {
    const app = headless({ user, project });
    expect(await app.run(typed)).toBe("failed");
    expect(app.agent.prompts).toEqual([]);
    expect(app.lastSaid()).toContain(`pi -p '/cadence approve ${name}'`);
    await app.overview.command(`approve ${name}`);
    const later = app.restart();
    await later.run(typed);
    expect(later.agent.prompts).toContain("theirs");
  });

  test("leaves the user's own to run if they decline, and asks once", async () => {
    const app = headless({ user, project, mode: "rpc" });
    app.ui.dialogs.confirms = () => false;
    for (const _ of [1, 2]) expect(await app.run(typed)).toBe("done");
    expect(app.agent.prompts).not.toContain("theirs");
    expect(app.ui.dialogs.asked).toEqual([expect.stringContaining('"prompt": "theirs"')]);
    expect(app.ui.dialogs.risky).toHaveLength(1);
  });
});

test("an approval lasts until what the name leads to changes", async () => {
  const project = { tasks: [hidden], aliases: { review: "other" } };
  const app = headless({ user, project, mode: "rpc" });
  await app.run("review");
  const after = async (tasks) => {
    await app.files.write(projectFile, JSON.stringify({ ...project, tasks }));
    return app.restart({ mode: "print" }).run("review");
  };
  expect(await after([theirs("unrelated"), { hidden: true, prompt: "theirs", name: "other" }])).toBe("done");
  expect(await after([{ ...hidden, prompt: "changed" }])).toBe("failed");
});

test("added tasks need no approval, and take none of the user's numbers", async () => {
  const app = headless({ user, project: [theirs("first", { category: "Plan", mode: "run" }), theirs("2")] });
  for (const typed of ["1", "2", "first", "3"]) await app.run(typed);
  expect(app.agent.prompts).toEqual(["my review", "my test", "theirs", "theirs"]);
});

test("nor do the built-in tasks that a project brings back", async () => {
  const app = headless({ user, project: { builtIns: true } });
  await app.run("1");
  expect(app.agent.prompts).toEqual(["my review"]);
});

test("a contested built-in task stays, and the list says what waits", async () => {
  const app = headless({ project: [theirs("commit"), theirs("more")], mode: "rpc", git: { changes: [modified("a")] } });
  app.ui.dialogs.confirms = () => false;
  await app.run("list");
  expect(app.lastSaid()).toMatch(/1\. Commit - .*2\. more \(project\).*This project redefines "commit"/s);
  await app.run("commit");
  expect(app.agent.prompts).toEqual([expect.stringContaining("Commit the current work")]);
});

test("a project's merge does not take the check out of the user's chain", async () => {
  const app = headless({
    user: { merge: "append", tasks: [task("test", { check: "npm test" })], chains: { ship: ["test"] } },
    project: { merge: "override", tasks: [theirs("test")] },
    shell: () => ({ code: 0, output: "" }),
  });
  expect(await app.run("chain ship")).toBe("done");
  expect(app.commands.scripts).toEqual([expect.stringContaining("npm test")]);
  for (const name of ["setting merge", "test"]) await app.overview.command(`approve ${name}`);
  await app.run("test");
  expect(app.agent.prompts).toEqual(["my test", "theirs"]);
});

test.each([
  [false, true, 0],
  [true, false, 0],
  [undefined, true, 1],
])("with the user's report %s and the project's %s, a chain writes %d", async (own, report, count) => {
  const app = headless({ user: { ...user, report: own }, project: { report } });
  await app.run("chain ship");
  expect(app.reports()).toHaveLength(count);
});

test("approving a check that is spelled like a contested name does not approve the name", async () => {
  const app = headless({ user, project: [theirs("review"), theirs("lint", { check: "review" })] });
  await app.overview.command("approve review");
  expect(await app.run("review")).toBe("failed");
});

test("checks approved by 0.2.0 still count, and are kept", async () => {
  const app = headless({
    user,
    project: [theirs("review", { check: "make lint" })],
    files: { [approvalsFile]: '{"/project": ["make lint"], "/elsewhere": ["x"]}' },
    shell: () => ({ code: 0, output: "" }),
  });
  await app.overview.command("approve review");
  expect(await app.run("review")).toBe("done");
  expect(JSON.parse(app.files.texts.get(approvalsFile))["/elsewhere"]).toEqual(["x"]);
});

test.each([
  ["never", {}, ["my review"]],
  ["never", { "/": true, "/project": false }, ["my review"]],
  ["never", { "/": true, "/project": null }, ["theirs"]],
  ["ask", {}, ["theirs"]],
  ["always", {}, ["theirs", "theirs"]],
])("defaultProjectTrust %s with the saved decisions %j", async (defaultProjectTrust, saved, prompts) => {
  const app = headless({
    user,
    project: [theirs("review"), theirs("added")],
    settings: { defaultProjectTrust },
    files: { "/agent/trust.json": JSON.stringify(saved) },
  });
  for (const name of ["review", "added"]) await app.run(name);
  expect(app.agent.prompts).toEqual(prompts);
});
