import type { LocalTime } from "../domain/text/time.ts";

export type Cancel = () => void;

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  localTime(at: number): LocalTime;
  /** As YYYY-MM-DDTHH-mm-ss in UTC, for file names. */
  utcStamp(at: number): string;
  after(milliseconds: number, action: () => void): Cancel;
}
