import * as v from "valibot";
import { splitFollowUps } from "../follow-ups/candidates.ts";
import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { withoutFullStop } from "../text/plain-text.ts";
import { isOnlyQuestion } from "../turns/question.ts";
import { answersOf, type TurnResult } from "../turns/run.ts";
import { verdictOf } from "../turns/verdict.ts";
import { isPlanCutOff, presentedPlan } from "./presented.ts";
import { planWithin } from "./remarks.ts";

/** How many drafts on the branch were declined or could not be written. */
export const unsavedDraftsSchema = v.object({ count: v.number() });
export type UnsavedDrafts = v.InferOutput<typeof unsavedDraftsSchema>;

/** The plan in the reply to a request to write one, or why there is none to save. */
export function draftFrom(result: TurnResult, userJoined: boolean): string | Refusal {
  if (isRefusal(result)) return result;
  if (result.kind !== "completed") return nothingSaved(`the run ${withoutFullStop(verdictOf(result).summary)}`);
  const answers = answersOf(result).map((answer) => splitFollowUps(answer).prose);
  // Once the user has joined in, an answer may be to them. Only its tags or its heading mark the plan.
  const answer =
    answers.findLast((text) => presentedPlan(text) || (userJoined && /^#{1,3} /m.test(text))) ??
    (userJoined ? undefined : answers[0]);
  if (answer === undefined && userJoined) return nothingSaved("the agent answered your message instead");
  if (!answer?.trim()) return nothingSaved("the reply was empty");
  if (isPlanCutOff(answer)) return nothingSaved("the plan was cut off");
  const plan = presentedPlan(answer)?.plan ?? planWithin(answer);
  if (isOnlyQuestion(plan ?? answer)) return nothingSaved("the agent has only asked you a question");
  return plan ?? nothingSaved("the reply holds no plan");
}

function nothingSaved(why: string): Refusal {
  return refuse(`Nothing was saved: ${why}. Run /planit:write again when ready.`);
}
