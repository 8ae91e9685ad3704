import { describe, expect, test } from "@jest/globals";
import { draftFrom } from "../../domain/plans/draft.ts";
import { presentedPlan } from "../../domain/plans/presented.ts";

const plan = "# Shop\n\n### Step 1: Add it\n\n```\nmake\n```\n\nThen look.";

describe("a presented plan", () => {
  test("is told from the prose around it", () => {
    expect(presentedPlan(`Ready.\r\n<plan>\r\n\r\n${plan}\r\n</plan> \r\nGo?`)).toEqual({
      plan,
      prose: "Ready.\n\nGo?",
    });
  });

  test.each([
    "# T\nIt goes between `<plan>` and </plan>.",
    "# T\n```\n</plan>\n```\nMore.",
    "# T\n<plan>\nexample\n</plan>\nMore.",
  ])("may mention the tags: %j", (text) => expect(presentedPlan(`<plan>\n${text}\n</plan>`)?.plan).toBe(text));

  test("is the last of two, without a fence around it", () => {
    expect(presentedPlan("<plan>\n# A\n</plan>\n<plan>\n```md\n# B\n```\n</plan>")?.plan).toBe("# B");
  });

  test.each([
    "<plan>\n# Cut",
    "<plan>\n# A\n</plan>\n<plan>\n# Cut",
    "<plan>\n\n</plan>",
    "See <plan>\n# T\n</plan>",
    "```\n<plan>\n# T\n</plan>\n```",
    "> <plan>\n> # T\n> </plan>",
  ])("is not in %j", (reply) => expect(presentedPlan(reply)).toBeUndefined());
});

describe("a draft", () => {
  const draft = (reply) => draftFrom({ kind: "completed", reply }, false);

  test.each([
    plan,
    `Ich habe alles gelesen.\n\n---\n\n${plan}`,
    `I'm sorry, I can't write files. Here it is:\n\n${plan}\n\n---\n\nThat is all. Let me know if it fits.\n\nShall I start?`,
    `Here it is:\n\n\`\`\`markdown\n${plan}\n\`\`\`\n\nAnything else?`,
    `Done.\n<plan>\n${plan}\n</plan>\nWhich do you prefer?`,
  ])("is only the plan in %j", (reply) => expect(draft(reply)).toBe(plan));

  test.each([
    "The cart is slow.\n\n1. Index it\n2. Page it\n",
    "---\ntodos:\n  - content: a\n---\n# T",
    "# T\n1. a\n\n## Open questions\n\nShould I keep the old API?",
    "# T\n\n```markdown\n# Readme\n```",
  ])("keeps all of %j", (reply) => expect(draft(reply)).toBe(reply));

  test.each([
    ["I can't write files in plan mode, so nothing was saved.", "no plan"],
    ["Die Datei konnte nicht geschrieben werden.", "no plan"],
    ["Sorry, the write was blocked. You could:\n1. Leave plan mode\n2. Save it yourself", "no plan"],
    ["<plan>\n# Shop\n1. a", "cut off"],
    ["Which store?\n- Redis\n- Postgres", "question"],
  ])("is not made of %j", (reply, why) => {
    expect(JSON.stringify(draft(reply))).toMatch(new RegExp(`Nothing was saved.*${why}`));
  });
});
