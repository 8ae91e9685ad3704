// Both corpora are model-written and model-labelled.
import { expect, test } from "@jest/globals";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import { corpus } from "../support/corpus.ts";

test.each([
  ["questions.jsonl", { missed: 1, imagined: 4 }],
  ["questions-fresh.jsonl", { missed: 0, imagined: 1 }],
])("in %s, a reply that ends with a question is told from one that reports", (file, mistakes) => {
  const mistaken = corpus(file).filter(({ text, asks }) => endsWithQuestion(text) !== asks);
  const missed = mistaken.filter(({ asks }) => asks).length;
  expect({ missed, imagined: mistaken.length - missed }).toEqual(mistakes);
});

test.each([
  ["Ska jag ta bort tabellen? Den används inte.", true],
  [`Keep the flag? ${"It is read in one place. ".repeat(60)}`, true],
  [`Which region is it in?\n\n${"The console would say. ".repeat(20)}`, true],
  ["Plug the board in, then tell me it is there.", true],
  ["Please check whether the icon is sharp.", true],
  ["I would like your view on the name first.", true],
  ["It is built. Say the word if you want it published.", false],
  ["It passes. Please try it on a tablet at some point.", false],
])("%j waits for the user: %s", (reply, waits) => {
  expect(endsWithQuestion(reply)).toBe(waits);
});
