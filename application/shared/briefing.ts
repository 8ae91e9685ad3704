import {
  briefingNoteSchema,
  formatBriefing,
  type Knowledge,
  type News,
  type Section,
  briefingStream as stream,
} from "../../domain/briefing/briefing.ts";
import { fromStored, toStored } from "../../domain/stored.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import { reportFailure } from "./outcome.ts";

/** The host appends `text` to the conversation, and stores `note` with it in the session's stream `stream`. */
export interface BriefingMessage {
  readonly text: string;
  readonly stream: string;
  readonly note: object;
}

/**
 * Tells the model what it must know and does not yet, by appending a message, so that the prompt cache holds.
 * What it knows is read from the branch's earlier briefings, and so follows restarts, forks and compactions.
 */
export class Briefing {
  private readonly sections = new Map<string, Section>();

  constructor(
    private readonly session: SessionStore,
    private readonly ui: Ui,
  ) {}

  add(name: string, section: Section): void {
    this.sections.set(name, section);
  }

  /** For the host to call when a run starts, and when the phase changes or the model loses context in the middle of one. */
  async next(): Promise<BriefingMessage | undefined> {
    const notes = this.session.read(stream).map((stored) => fromStored(briefingNoteSchema, stored)?.told ?? {});
    const { count, summarized } = this.session.compaction(stream);
    const news = new Map<string, News>();
    for (const [name, section] of this.sections) {
      const index = notes.findLastIndex((told) => name in told);
      const known: Knowledge = { version: notes[index]?.[name], isInContext: index >= summarized, compactions: count };
      try {
        const item = await section(known);
        if (item) news.set(name, item);
      } catch (error) {
        reportFailure(this.ui, error);
      }
    }
    if (news.size === 0) return undefined;
    const told = Object.fromEntries([...news].map(([name, { version }]) => [name, version]));
    return { text: formatBriefing([...news.values()]), stream, note: toStored({ told }) };
  }
}
