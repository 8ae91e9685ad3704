import { type BuildRecord, ticksGained, untickedChecks } from "../../domain/plans/mirror.ts";
import type { WrittenStep } from "../../domain/plans/step-titles.ts";
import { Queue } from "../shared/queue.ts";
import type { BuildRecords } from "./build-records.ts";
import type { PlanEdits } from "./plan-edits.ts";
import { planReader } from "./plan-reader.ts";

/** Each run reads this many records at most. An unfinished build stays among them, since each run writes its record. */
const newestWatched = 10;

interface Watched {
  readonly path: string;
  readonly before: readonly WrittenStep[];
  /** The steps that are unproven only for as long as the run lasts. */
  readonly held: readonly string[];
}

/**
 * Any run can edit any plan of the project. So a tick that appears during a run, in a plan that is not being built
 * here, goes on that build's record as unproven, and whichever session goes on with the build runs the step's check.
 */
export class StrayTicks {
  private readonly queue = new Queue();
  private watched: Watched[] = [];

  constructor(
    private readonly records: BuildRecords,
    private readonly edits: PlanEdits,
  ) {}

  /** Every step that the run could tick is unproven from the start, in case Pi is killed before the end. */
  beforeRun(planBeingBuilt: string | undefined): Promise<void> {
    return this.queue.add(async () => {
      const unfinished = (await this.records.newest(newestWatched, planBeingBuilt)).filter(({ isOver }) => !isOver);
      const texts = await Promise.all(unfinished.map((plan) => this.edits.read({ plan })));
      // Oldest first, so that the records keep their order.
      for (const [index, record] of [...unfinished.entries()].reverse()) await this.hold(record, texts[index]);
    });
  }

  afterRun(): Promise<void> {
    return this.queue.add(async () => {
      for (const watched of this.watched.splice(0)) await this.release(watched);
    });
  }

  private async hold({ path, unproven }: BuildRecord, text: string | undefined): Promise<void> {
    const before = await stepsOf(text);
    const open = untickedChecks(before);
    if (open.length === 0) return;
    const known = new Set(unproven);
    const held = open.filter((step) => !known.has(step));
    this.watched.push({ path, before, held });
    await this.records.change(path, { unproven: [...unproven, ...held] });
  }

  private async release({ path, before, held }: Watched): Promise<void> {
    const now = await stepsOf(await this.edits.read({ plan: { path } }));
    const unproven = new Set((await this.records.read(path))?.unproven);
    for (const step of held) unproven.delete(step);
    for (const step of ticksGained(before, now)) unproven.add(step);
    await this.records.change(path, { unproven: [...unproven] });
  }
}

async function stepsOf(text: string | undefined): Promise<readonly WrittenStep[]> {
  return (text && (await planReader()).writtenSteps(text)) || [];
}
