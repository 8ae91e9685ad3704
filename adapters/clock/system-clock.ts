import type { LocalTime } from "../../domain/text/time.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";

export const systemClock: Clock = {
  now: () => Date.now(),
  localTime: (at) => wallClock(at - new Date(at).getTimezoneOffset() * 60_000),
  utcStamp,
  after(milliseconds: number, action: () => void): Cancel {
    const timer = setTimeout(action, milliseconds);
    return () => clearTimeout(timer);
  },
};

/** What a clock on UTC shows at that moment. */
export function wallClock(at: number): LocalTime {
  const iso = new Date(at).toISOString();
  return { date: iso.slice(0, 10), time: iso.slice(11, 16) };
}

export function utcStamp(at: number): string {
  return new Date(at).toISOString().slice(0, 19).replaceAll(":", "-");
}
