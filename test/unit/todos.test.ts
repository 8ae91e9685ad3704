import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { recoveryHint } from "../../domain/todos/wording.ts";
import { drain, headless } from "../support/headless.ts";

function withTodos(texts: string[], options = {}) {
  const app = headless(options);
  const call = (action: string, id?: string, text?: string) => {
    const result = app.todos.tool({ action, id, text });
    return result.text ?? `Error: ${result.reason}`;
  };
  const ids = texts.map((text) => call("create", undefined, text).match(/\b[0-9a-f]{8}\b/)[0]);
  return { ...app, call, ids, briefing: () => app.agent.userSends("hi").then(() => app.agent.briefings.at(-1)) };
}

test("text is kept exactly, and the list leaves out what was cancelled", () => {
  const exact = "  Do:\r\n\t- $& \x1b[1m\n";
  const { call, ids } = withTodos([exact, "done one", "dropped one"]);
  for (const note of ["first ", "second"]) call("add", ids[0], note);
  call("complete", ids[1]);
  call("cancel", ids[2]);
  expect(call("list")).toBe(`${ids[0]}: ${exact}\nLatest progress: second\n\nCompleted: 1 (${ids[1]} done one)`);
  expect(call("list", ids[0])).toBe(`${ids[0]} (open): ${exact}\nProgress 1: first \nProgress 2: second`);
});

test("a list of very many stays within what Pi's own tools return, and says how many are left", () => {
  const { call, ids } = withTodos(Array(1000).fill("x".repeat(989)));
  const list = call("list");
  expect([list.includes(ids[49]), list.includes(ids[50])]).toEqual([true, false]);
  expect(list).toMatch(/\n950 more open todos .*\n\nCompleted: 0$/);
});

test("a forbidden call says what to do instead, and changes nothing", () => {
  const { call, ids, session } = withTodos(["done", "dropped", "open"]);
  call("complete", ids[0]);
  call("cancel", ids[1]);
  const calls = [
    ["cancel", ids[0]],
    ["add", ids[1], "x"],
    ["complete", "ffffffff"],
    ["complete"],
    ["create", undefined, " "],
    ["add", ids[2]],
    ["delete"],
  ];
  expect(calls.map((given) => call(...given))).toEqual(
    [
      /already completed.*create a new/,
      /already cancelled/,
      /"list"/,
      /needs the "id"/,
      /needs text/,
      /needs "text"/,
      /one of create/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(session.read("cadence-todo")).toHaveLength(5);
});

test("the model is told of the user's changes once, and not of its own", async () => {
  const app = withTodos(["keep", "drop"]);
  expect(await app.briefing()).toBeUndefined();
  await app.todos.command(`cancel ${app.ids[1].toUpperCase()}`);
  await app.todos.command("add mine");
  expect([await app.briefing(), await app.briefing()]).toEqual([
    expect.stringMatching(/cancelled for you.*\n.*drop\n.*added for you:\n.*mine\n</),
    undefined,
  ]);
  expect(app.call("complete", app.ids[1])).toContain("was cancelled by the user");
});

test("after each compaction it gets the hint and the open todos, within a size", async () => {
  const app = withTodos(Array.from({ length: 1000 }, (_, n) => `todo ${n} ${"x".repeat(500)}`));
  for (let round = 0; round < 2; round++) {
    app.session.compact();
    const text = await app.briefing();
    expect([
      text.includes(`${recoveryHint}\n- ${app.ids[0]}: todo 0`),
      text.length < 3200,
      await app.briefing(),
    ]).toEqual([true, true, undefined]);
    expect(text).toMatch(/and \d+ more/);
  }
});

test("the widget has the three most recently changed, and /todos has them all", async () => {
  const app = withTodos([..."abcd"], { mode: "rpc" });
  app.call("add", app.ids[0], "half\nway");
  await drain();
  expect(app.ui.widgets.get("todos").map((line) => line.replace(/[0-9a-f]{8} /, ""))).toEqual([
    "Todos: 4 open (/todos)",
    "○ a › half way",
    "○ d",
    "○ c",
  ]);
  await app.todos.command("");
  expect(app.lastSaid()).toMatch(/^4 open todos\n\w{8} {2}a\n +> half\n +way\n/);
});

test("damaged records are skipped with one warning", () => {
  const app = withTodos(["a"]);
  for (const stored of [
    { v: 1, kind: "created" },
    { v: 9, kind: "completed", id: app.ids[0], by: "model" },
  ]) {
    app.session.append("cadence-todo", stored);
  }
  const later = app.restart();
  expect([later.openTodos().length, later.ui.notices.length]).toEqual([1, 1]);
});

test("replayed state equals live state, on every branch, and a call does not replay", () => {
  const action = fc.tuple(
    fc.constantFrom("create", "create", "add", "complete", "cancel", "mark", "return"),
    fc.nat(5),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(action, { maxLength: 40, size: "max" }), (actions) => {
      const app = withTodos(["first"]);
      let back = app.session.bookmark();
      for (const [name, index, text] of actions) {
        if (name === "mark") back = app.session.bookmark();
        else if (name === "return") back();
        else app.call(name, [...app.todos.list.byId.keys()][index], text);
      }
      expect(app.restart().todos.list).toEqual(app.todos.list);
      app.session.read = () => [];
      expect(app.call("list", app.ids[0])).toContain("first");
    }),
    { seed: 1 },
  );
});
