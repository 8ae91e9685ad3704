import * as v from "valibot";

const originSchema = v.object({
  /** Set for a template, and only there do Pi's `$1` and its kin count: what was typed after its name. */
  typed: v.optional(v.string()),
  /** A skill's text. It goes first, and nothing in it is filled. */
  skill: v.optional(v.string()),
});
const headSchema = v.pipe(v.string(), v.parseJson(), originSchema);

/** A prompt's text, with what a template or a skill brought to it. */
export interface Expansion extends v.InferOutput<typeof originSchema> {
  readonly body: string;
}

/** As one string, which can be stored like any prompt and is still filled in one pass when its turn comes. */
export function pack({ body, ...origin }: Expansion): string {
  return `{{expanded ${JSON.stringify(origin)}}}\n${body}`;
}

export function unpack(prompt: string): Expansion {
  const [line, json] = /^\{\{expanded ([^\n]*)\}\}\n/.exec(prompt) ?? [];
  const head = line === undefined ? undefined : v.safeParse(headSchema, json);
  return head?.success ? { ...head.output, body: prompt.slice(line?.length) } : { body: prompt };
}
