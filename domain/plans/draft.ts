import * as v from "valibot";
import { splitFollowUps } from "../follow-ups/candidates.ts";
import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { withoutFullStop } from "../text/plain-text.ts";
import { isOnlyQuestion } from "../turns/question.ts";
import { answersOf, type TurnResult } from "../turns/run.ts";
import { verdictOf } from "../turns/verdict.ts";

/** How many drafts on the branch were declined or could not be written. */
export const unsavedDraftsSchema = v.object({ count: v.number() });
export type UnsavedDrafts = v.InferOutput<typeof unsavedDraftsSchema>;

/** The plan in the reply to a request to write one, or why there is none to save. */
export function draftFrom(result: TurnResult, userJoined: boolean): string | Refusal {
  if (isRefusal(result)) return result;
  if (result.kind !== "completed") return nothingSaved(`the run ${withoutFullStop(verdictOf(result).summary)}`);
  // Once the user has joined in, an answer may be to them. Only its heading marks the plan.
  const answer = userJoined ? answersOf(result).findLast((text) => /^#{1,3} /m.test(text)) : answersOf(result)[0];
  if (answer === undefined && userJoined) return nothingSaved("the agent answered your message instead");
  const { prose } = splitFollowUps(answer ?? "");
  if (prose.trim() === "") return nothingSaved("the reply was empty");
  return isOnlyQuestion(prose) ? nothingSaved("the agent has only asked you a question") : prose;
}

function nothingSaved(why: string): Refusal {
  return refuse(`Nothing was saved: ${why}. Run /planit:write again when ready.`);
}
