import * as v from "valibot";

/** A way in which a job made its tests or its check weaker. */
export const weakeningSchema = v.object({
  path: v.string(),
  /** The title of the test, or the name of the script. Empty for the file as a whole. */
  subject: v.string(),
  /** Such as: the test "adds tax" was removed. It is in the past tense, so that it stays true once it is put right. */
  what: v.string(),
});
export type Weakening = v.InferOutput<typeof weakeningSchema>;

export function describeWeakenings(weakenings: readonly Weakening[] = []): string[] {
  return [...new Set(weakenings.map(({ path, what }) => `${path}: ${what}`))];
}

/** A test that is still weaker than it was is not put right, even if it is weaker in another way by now. */
export function putRight(ever: readonly Weakening[], now: readonly Weakening[]): Weakening[] {
  const placeOf = ({ path, subject }: Weakening): string => `${path}\n${subject}`;
  const remaining = new Set(now.map(placeOf));
  return ever.filter((weakening) => !remaining.has(placeOf(weakening)));
}
