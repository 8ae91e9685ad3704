import { fingerprint } from "../text/fingerprint.ts";

export const briefingStream = "cadence-briefing";
const opening = '<briefing from="pi-cadence">';

/** What the model has been told of one section on this branch. */
export interface Knowledge {
  readonly version: string | undefined;
  /** False once a compaction has replaced that briefing with a summary, or a fresh context has begun. */
  readonly isInContext: boolean;
  /** How often the model has lost the conversation, in either way. */
  readonly compactions: number;
  /** The name of the latest fresh context. */
  readonly context?: string;
}

export interface News {
  readonly version: string;
  readonly text: string;
}

/** Something that the model must know now, as a function of state. Undefined when it knows already. */
export type Section = (known: Knowledge) => Promise<News | undefined> | News | undefined;

const ended = "ended";

/** For an instruction that holds until it is replaced, or ended with `ending`. */
export function standingInstruction(known: Knowledge, text: string | undefined, ending: string): News | undefined {
  if (text === undefined) {
    return known.version === undefined || known.version === ended ? undefined : { version: ended, text: ending };
  }
  const version = fingerprint(text);
  return version === known.version && known.isInContext ? undefined : { version, text };
}

/** For something to say once each time that `count` has grown. */
export function whenGrown(known: Knowledge, count: number, text: string): News | undefined {
  return count > Number(known.version ?? 0) ? { version: `${count}`, text } : undefined;
}

export function formatBriefing(news: readonly Pick<News, "text">[]): string {
  return `${opening}\n${news.map(({ text }) => text).join("\n\n")}\n</briefing>`;
}

export function isBriefing(text: string): boolean {
  return text.startsWith(opening);
}
