import { type Refusal, refuse } from "../refusal.ts";
import { didYouMean } from "../text/nearest.ts";

export const thinkingLevels = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export interface KnownModel {
  readonly provider: string;
  readonly id: string;
  readonly hasKey: boolean;
  /** False where its requests count as free, so that no limit on cost can stop them. */
  readonly hasPrice?: boolean;
}

export function fullName({ provider, id }: Pick<KnownModel, "provider" | "id">): string {
  return `${provider}/${id}`;
}

/** Reads `provider/id`, or an id that only one provider has. Providers with a key are looked at first. */
export function resolveModel(written: string, known: readonly KnownModel[]): string | Refusal {
  const wanted = written.toLowerCase();
  const named = known.filter((model) => fullName(model).toLowerCase() === wanted);
  const matches = named.length > 0 ? named : known.filter(({ id }) => id.toLowerCase() === wanted);
  const usable = matches.filter(({ hasKey }) => hasKey).map(fullName);
  if (usable.length > 1) return refuse(`Several providers have "${written}". Write one of: ${usable.join(", ")}.`);
  if (usable[0]) return usable[0];
  if (matches[0]) return refuse(`There is no API key for the model ${fullName(matches[0])}. Use /login.`);
  const others = known.filter(({ hasKey }) => hasKey).map(fullName);
  return refuse(`There is no model "${written}".${didYouMean(written, others)} See /model.`);
}
