import type { LocalTime } from "../../domain/text/time.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import { utcStamp, wallClock } from "../clock/system-clock.ts";

/** Time stands still until `advance` is called. The time zone is UTC. */
export class ManualClock implements Clock {
  readonly utcStamp = utcStamp;
  private readonly timers = new Set<{ readonly due: number; readonly action: () => void }>();

  constructor(private time: number = Date.UTC(2030, 0, 15, 14, 32)) {}

  now(): number {
    return this.time;
  }

  localTime(at: number): LocalTime {
    return wallClock(at);
  }

  after(milliseconds: number, action: () => void): Cancel {
    const timer = { due: this.time + milliseconds, action };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  advance(milliseconds: number): void {
    const end = this.time + milliseconds;
    while (true) {
      const [next] = [...this.timers].sort((a, b) => a.due - b.due);
      if (!next || next.due > end) break;
      this.timers.delete(next);
      this.time = next.due;
      next.action();
    }
    this.time = end;
  }
}
