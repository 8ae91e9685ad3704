import { lines, paragraphs } from "../text/joined.ts";
import { excerpt } from "../text/plain-text.ts";
import type { PlanComment, ReviewInput } from "./review.ts";

function listComments(comments: readonly PlanComment[]): string {
  return paragraphs(...comments.map(({ line, quote, text }) => lines(`Line ${line}: > ${excerpt(quote, 300)}`, text)));
}

export function revisionRequest(comments: readonly PlanComment[]): string {
  return paragraphs("Revise the plan by these comments, and present all of it again.", listComments(comments));
}

/** Comments that were not sent for a revision go with the approval, so that none is lost. */
export function approvalNote({ note, comments }: Pick<ReviewInput, "note" | "comments">): string | undefined {
  return paragraphs(note, comments.length > 0 && "My comments on the plan:", listComments(comments)) || undefined;
}
