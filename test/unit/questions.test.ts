import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { splitQuestions } from "../../domain/questions/questions.ts";
import { answersMessage, listQuestions, questionsInstruction } from "../../domain/questions/wording.ts";
import { endsWithQuestion, isOnlyQuestion } from "../../domain/turns/question.ts";

const fence = (body: string) => `\`\`\`questions\n${body}\n\`\`\``;
const store = { text: "Which store?", options: [{ label: "SQLite", description: "one file" }, { label: "Redis" }] };
const name = { text: "Name it.", options: [] };

test.each([
  "1. Which store?\n   - SQLite: one file\n   - Redis\n2. Name it.",
  "1) Which store?\r\n- SQLite: one file\r\n- Redis\r\n\r\n2) Name it.",
  "- Which store?\n\t* **SQLite**: one file\n\t* Redis:\n- Name it.",
  "Two things:\n**1. Which store?**\n   1. **SQLite:** one\n      file\n   2. Redis\n2. Name\n   it.",
  "Which store?\na) SQLite：one file\nb) Redis\nName it.",
  "Which store?\n1. SQLite: one file\n2. Redis\nName it.",
])("the block %j is read, and taken out of the reply", (body) => {
  expect(splitQuestions(`I looked.\n\n${fence(body)}\n`)).toEqual({ prose: "I looked.", questions: [store, name] });
});

test("a colon in a name, an address or code does not end a label", () => {
  const { questions } = splitQuestions(fence("1. Which?\n - node:test: built in\n - `a: b`\n - http://x:80"));
  expect(questions[0].options.map(({ label }) => label)).toEqual(["node:test", "`a: b`", "http://x:80"]);
});

test.each([
  `${fence("1. Name it.")}\n\nThat was the format.`,
  fence("1. Name it.").replace(/^/gm, "> "),
  `\`\`\`\`md\n${fence("1. Name it.")}\n\`\`\`\``,
  fence(""),
])("%j asks nothing", (reply) => {
  expect(splitQuestions(reply)).toEqual({ prose: reply, questions: [] });
  expect(endsWithQuestion(reply)).toBe(false);
});

test("a block counts as a question, and is no plan", () => {
  expect(endsWithQuestion(fence("1. Name it."))).toBe(true);
  expect(isOnlyQuestion(`I looked.\n${fence("1. Name it.")}`)).toBe(true);
});

test("the model is shown a block that can be read", () => {
  expect(splitQuestions(questionsInstruction).questions).toMatchObject([{ options: { length: 2 } }]);
});

test("whatever is written in the form asked for comes back", () => {
  const words = fc.stringMatching(/^[a-z]{2,8}( [a-zé字]{1,8}){0,3}$/);
  const option = fc.record({ label: words, description: words }, { noNullPrototype: true });
  const question = fc.record({ text: words, options: fc.array(option) }, { noNullPrototype: true });
  const comesBack = (questions) => {
    const written = listQuestions(questions).replaceAll(" (recommended)", "");
    expect(splitQuestions(fence(written)).questions).toEqual(questions);
  };
  fc.assert(fc.property(fc.array(question, { maxLength: 12 }), comesBack), { seed: 1 });
});

test("all answers go back in one message", () => {
  expect(answersMessage([store, name, name], ["SQLite", "two\nlines", undefined])).toBe(
    "My answers:\n\n1. Which store?\n   Answer: SQLite (one file)\n\n2. Name it.\n   Answer: two\n   lines\n\n3. Name it.\n   Not answered.",
  );
});

test("the listing marks the recommended option, and holds no escape code", () => {
  expect(listQuestions([store, { text: "\x1b[2J", options: [] }])).toBe(
    "1. Which store?\n   - SQLite (recommended): one file\n   - Redis\n2. ␛[2J",
  );
});
