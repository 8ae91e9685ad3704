import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { formatBriefing } from "../../domain/briefing/briefing.ts";
import { joinBriefings } from "../../domain/briefing/chat-turns.ts";

const part = (text: string) => ({ type: "text", text });
const briefing = { role: "user", content: [part(formatBriefing([{ text: "News" }]))] };
const typed = { role: "user", content: [part("Hello")] };
const others = [typed, { role: "assistant", content: "Hi" }, { role: "tool", content: "ok" }];
const conversations = fc.array(fc.constantFrom(briefing, ...others), { maxLength: 12 });
const userPairs = (messages) =>
  messages.filter(({ role }, at) => role === "user" && messages[at - 1]?.role === role).length;

test("briefings add no pair of user messages, and every part keeps its place", () => {
  const property = fc.property(conversations, (messages) => {
    const joined = joinBriefings(messages);
    expect(userPairs(joined)).toBe(userPairs(messages.filter((message) => message !== briefing)));
    expect(joined.flatMap(({ content }) => content)).toEqual(messages.flatMap(({ content }) => content));
  });
  fc.assert(property, { seed: 1 });
});

test("what came before a reply is joined the same way in every later request", () => {
  const property = fc.property(conversations, conversations, (before, after) => {
    const earlier = joinBriefings(before);
    expect(joinBriefings([...before, others[1], ...after]).slice(0, earlier.length)).toEqual(earlier);
  });
  fc.assert(property, { seed: 1 });
});

test("a user message that is a plain string takes the briefing too", () => {
  expect(joinBriefings([{ role: "user", content: "Hello" }, briefing])).toEqual([
    { role: "user", content: [...typed.content, ...briefing.content] },
  ]);
});
