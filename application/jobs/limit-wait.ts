import { paused } from "../../domain/jobs/next.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { JobFiles } from "./job-files.ts";
import type { Job } from "./job-store.ts";

/** Timers stand still while a laptop sleeps, so the wall clock is looked at this often. */
const glanceMs = 10_000;

/** Waits for a provider's usage limit to reset. */
export class LimitWait {
  constructor(
    private readonly files: JobFiles,
    private readonly turns: TurnCoordinator,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  /** Ends early if the job is called off, or another run begins. */
  async wait(job: Job, turn: Turn, until: number): Promise<void> {
    const { clock, ui } = this;
    const { date, time } = clock.localTime(until);
    const day = date === clock.localTime(clock.now()).date ? "" : `${date} `;
    const text = `Usage limit reached. Waiting until ${day}${time}.`;
    const hint = ui.terminal ? "Esc" : "/cadence stop";
    ui.setWidget("cadence-wait", [{ text: `${text} ${hint} or a message ends it.`, tone: "warning" }]);
    ui.notify(text, "info");
    const cancels: Cancel[] = [];
    let cancelGlance: Cancel | undefined;
    await new Promise<void>((resolve) => {
      const glance = (): void => {
        const left = until - clock.now();
        if (left <= 0) resolve();
        else cancelGlance = clock.after(Math.min(left, glanceMs), glance);
      };
      cancels.push(
        turn.onWithdrawn(resolve),
        this.turns.runStarted.on(({ by }) => by === "typed" && resolve()),
      );
      glance();
    });
    for (const cancel of [...cancels, cancelGlance]) cancel?.();
    ui.setWidget("cadence-wait", undefined);
    job.record({ kind: "waited" });
    // What changed in those hours is the user's, and must not be committed or rewound with the step.
    await this.files.mark(job, "foreign");
    if (turn.isWithdrawn()) {
      job.record({ kind: "stopped", stop: { ...paused("its wait for the usage limit was ended"), cause: "abort" } });
    }
  }
}
