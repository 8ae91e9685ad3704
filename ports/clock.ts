import type { LocalTime } from "../domain/text/time.ts";

export type Cancel = () => void;

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  localTime(at: number): LocalTime;
  after(milliseconds: number, action: () => void): Cancel;
}
