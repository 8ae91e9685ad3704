import type { PlanReview, ReviewInput, ReviewStep } from "../../../domain/plans/review.ts";
import { lines } from "../../../domain/text/joined.ts";
import type { Markers } from "../../../domain/text/markers.ts";
import { counted } from "../../../domain/text/plain-text.ts";
import type { Section } from "./section-pane.ts";

/** The commands come first, since approving the plan lets them run. They are plain text, so that Markdown hides none. */
export function planSections(review: PlanReview, input: ReviewInput, markers: Markers): readonly Section[] {
  const section = (
    heading: string,
    text: string | undefined,
    format: "text" | "diff" | "markdown" = "text",
  ): Section[] => (text ? [{ heading, document: { format, text } }] : []);
  const describeStep = ({ text, isTicked, check }: ReviewStep, index: number): string =>
    lines(`${isTicked ? markers.completed : markers.pending} ${numbered(text, index)}`, check && `    $ ${check}`);
  const finalCheck = input.check ? `Final check: $ ${input.check}` : "No final check";
  const comments = input.comments.map(({ line, quote, text }) => `Line ${line}: ${quote}\n  ${markers.note} ${text}`);
  return [
    ...section("Steps and checks", [finalCheck, ...review.steps.map(describeStep)].join("\n")),
    ...section("Open questions", review.openQuestions.map((question) => `? ${question}`).join("\n")),
    ...section("Your comments, not yet sent", comments.join("\n")),
    ...section("Your note", input.note),
    ...section("What changed", review.diff, "diff"),
    ...section("The plan", review.text, "markdown"),
  ];
}

/** Says what there is to see, for whoever has not scrolled. */
export function planSummary({ steps, openQuestions, diff }: PlanReview, { check }: ReviewInput): string {
  const checks = steps.filter((step) => step.check).length + (check ? 1 : 0);
  return [
    steps.length > 0 && counted(steps.length, "step"),
    counted(checks, "check"),
    openQuestions.length > 0 && counted(openQuestions.length, "open question"),
    diff && "changed",
  ]
    .filter(Boolean)
    .join(", ");
}

/** A title such as "Step 2: Add it" has its number already. */
export function numbered(title: string, index: number): string {
  return /^\p{L}{0,12} ?\d+[.:)：]/u.test(title) ? title : `${index + 1}. ${title}`;
}
