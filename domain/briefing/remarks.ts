import * as v from "valibot";
import { lines } from "../text/joined.ts";

/** A message of the user's during a build, or a question of the agent's, without which an answer makes no sense. */
export const remarkSchema = v.object({ build: v.string(), by: v.picklist(["user", "agent"]), text: v.string() });
export type Remark = v.InferOutput<typeof remarkSchema>;

const maxCharacters = 8000;

/** Each later step pays for a remark again, so of a long one, such as a pasted log, the two ends are kept. */
export function shortened(text: string): string {
  const excess = text.length - maxCharacters;
  if (excess <= 0) return text;
  const half = maxCharacters / 2;
  const ends = lines(text.slice(0, half), `[${excess} characters are left out]`, text.slice(-half));
  return ends.replace(/\p{Surrogate}/gu, "");
}

/** A question that got no answer is left out. */
export function quoteRemarks(remarks: readonly Remark[]): string | undefined {
  const quoted = remarks
    .filter(({ by }, index) => by === "user" || remarks[index + 1]?.by === "user")
    .map(({ by, text }) => `<${by}>\n${text}\n</${by}>`);
  return quoted.length > 0 ? lines("What the user has said since the build began:", ...quoted) : undefined;
}
