import { Signal } from "../../domain/signal.ts";
import { type EventSchema, fromStored, toStored } from "../../domain/stored.ts";
import { counted } from "../../domain/text/plain-text.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";

export interface StreamType<State, Event> {
  readonly name: string;
  readonly schema: EventSchema<Event>;
  readonly initial: State;
  fold(state: State, events: readonly Event[]): State;
}

/** State as a fold of the active branch's events. History is replayed once for each branch, when first needed. */
export class Stream<State, Event extends object> {
  /** After an event, and after a move to another branch. */
  readonly changed = new Signal<Event | undefined>();
  private folded: { readonly state: State } | undefined;
  private hasWarned = false;

  constructor(
    private readonly type: StreamType<State, Event>,
    private readonly session: SessionStore,
    private readonly ui: Ui,
  ) {
    session.onBranchChange(() => {
      this.folded = undefined;
      this.changed.emit(undefined);
    });
  }

  get state(): State {
    this.folded ??= { state: this.replay() };
    return this.folded.state;
  }

  record(event: Event): void {
    const state = this.type.fold(this.state, [event]);
    this.session.append(this.type.name, toStored(event));
    this.folded = { state };
    this.changed.emit(event);
  }

  private replay(): State {
    const { name, schema, initial, fold } = this.type;
    const stored = this.session.read(name);
    const events = stored.map((entry) => fromStored(schema, entry)).filter((event) => event !== undefined);
    if (events.length < stored.length && !this.hasWarned) {
      this.hasWarned = true;
      const skipped = counted(stored.length - events.length, `"${name}" record`);
      this.ui.notify(
        `Skipped ${skipped} in this session: damaged, or from a newer pi-cadence. The rest is intact.`,
        "warning",
      );
    }
    return fold(initial, events);
  }
}

/** A stream in which each event is the whole state. */
export function latestOf<State>(name: string, schema: EventSchema<State>, initial: State): StreamType<State, State> {
  return { name, schema, initial, fold: (state, events) => events.at(-1) ?? state };
}

/** A stream whose events are folded one at a time. */
export function evolving<State, Event>(
  name: string,
  schema: EventSchema<Event>,
  initial: State,
  evolve: (state: State, event: Event) => State,
): StreamType<State, Event> {
  return { name, schema, initial, fold: (state, events) => events.reduce(evolve, state) };
}
