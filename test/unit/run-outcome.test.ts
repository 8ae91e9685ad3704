import { expect, test } from "@jest/globals";
import { replyOf } from "../../adapters/pi/run-outcome.ts";

const part = (text: string, phase: string) => ({
  type: "text",
  text,
  textSignature: JSON.stringify({ v: 1, id: "m", phase }),
});

test.each([
  [[part("## Looking around", "commentary"), part("# Plan", "final_answer")], "# Plan"],
  [[part("Only a remark.", "commentary")], "Only a remark."],
])("commentary is no part of a reply that has an answer: %j", (content, text) => {
  expect(replyOf({ content, stopReason: "stop" }).text).toBe(text);
});
