import { type Remark, remarkSchema, shortened } from "../../domain/briefing/remarks.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { JobTurns } from "../jobs/job-turns.ts";
import { Stream } from "../shared/stream.ts";

const maxQuestionCharacters = 2000;

/** What the user says during a build, for a model that does not see the conversation: a later step's, or the reviewer. */
export class Remarks {
  private readonly stream: Stream<readonly Remark[], Remark>;

  constructor(
    private readonly store: JobStore,
    jobTurns: JobTurns,
    session: SessionStore,
    ui: Ui,
  ) {
    this.stream = new Stream<readonly Remark[], Remark>(
      { name: "cadence-remarks", schema: remarkSchema, initial: [], fold: (all, more) => [...all, ...more] },
      session,
      ui,
    );
    let lastReply = "";
    jobTurns.replied.on(({ reply }) => {
      lastReply = reply;
    });
    store.recorded.on(({ job, event }) => {
      if (job.kind !== "build") return;
      if (event.kind === "turn ended" && event.asked) this.hear("agent", lastReply.slice(-maxQuestionCharacters));
      if (event.kind === "stopped" && event.stop.status === "blocked") this.hear("agent", event.stop.reason);
    });
  }

  of(buildId: string): Remark[] {
    return this.stream.state.filter(({ build }) => build === buildId);
  }

  /** Kept for any build, since it may yet be told to go on with fresh steps or a review. */
  hear(by: Remark["by"], text: string): void {
    const build = this.store.unfinishedBuild;
    if (build && text.trim() !== "") this.stream.record({ build: build.id, by, text: shortened(text) });
  }
}
