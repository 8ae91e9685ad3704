import {
  formatBriefing,
  type Knowledge,
  type News,
  type Section,
  briefingStream as stream,
} from "../../domain/briefing/briefing.ts";
import { type BriefingNote, briefingNoteSchema } from "../../domain/briefing/note.ts";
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

  /** The name of the fresh context that the model is in, if it is in one. */
  get context(): string | undefined {
    return this.notes().findLast((note) => note?.context)?.context;
  }

  /**
   * For the host to call when a run starts, and when the phase changes or the model loses context in the middle of one.
   * Given the name of a fresh context, it is the briefing for a model that sees nothing earlier.
   */
  async next(freshContext?: string): Promise<BriefingMessage | undefined> {
    const notes = this.notes();
    const { count, summarized } = this.session.compaction(stream);
    const contexts = [...notes.map((note) => note?.context), freshContext];
    const freshStart = contexts.findLastIndex(Boolean);
    const firstSeen = Math.max(summarized, freshStart);
    const situation = { compactions: count + contexts.filter(Boolean).length, context: contexts[freshStart] };
    const news = new Map<string, News>();
    for (const [name, section] of this.sections) {
      const index = notes.findLastIndex((note) => note && name in note.told);
      const known: Knowledge = { ...situation, version: notes[index]?.told[name], isInContext: index >= firstSeen };
      try {
        const item = await section(known);
        if (item) news.set(name, item);
      } catch (error) {
        reportFailure(this.ui, error);
      }
    }
    if (news.size === 0) return undefined;
    const told = Object.fromEntries([...news].map(([name, { version }]) => [name, version]));
    return { text: formatBriefing([...news.values()]), stream, note: toStored({ told, context: freshContext }) };
  }

  private notes(): (BriefingNote | undefined)[] {
    return this.session.read(stream).map((stored) => fromStored(briefingNoteSchema, stored));
  }
}
