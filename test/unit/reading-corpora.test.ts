// These corpora are model-written and model-labelled.
import { expect, test } from "@jest/globals";
import { wordsOf } from "../../domain/plans/step-titles.ts";
import { findSteps } from "../../domain/plans/steps.ts";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import { corpus } from "../support/corpus.ts";

test("a plan's steps are found rightly, or left to the model", () => {
  const verdicts = corpus("plan-steps.jsonl").map(({ markdown, steps, alt }) => {
    const found = findSteps(markdown);
    const areThese = (titles) =>
      titles?.length === (found?.length ?? 0) &&
      titles.every((title, at) => wordsOf(found[at]).includes(wordsOf(title)));
    if (areThese(steps) || areThese(alt)) return "right";
    return found ? "wrong" : "unclear";
  });
  const count = (verdict: string) => verdicts.filter((other) => other === verdict).length;
  expect(["right", "unclear", "wrong"].map(count)).toEqual([70, 0, 0]);
});

test.each(corpus("plan-shapes.jsonl"))("the steps of plan shape %# are found", ({ text, steps }) => {
  expect(findSteps(text)).toEqual(steps);
});

test("a reply that ends with a question is told from one that reports", () => {
  const mistaken = corpus("questions.jsonl").filter(({ text, asks }) => endsWithQuestion(text) !== asks);
  const missed = mistaken.filter(({ asks }) => asks).length;
  expect({ missed, imagined: mistaken.length - missed }).toEqual({ missed: 1, imagined: 4 });
});
