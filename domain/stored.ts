import * as v from "valibot";
import { isObject } from "./is-object.ts";

const formatVersion = 1;

export type EventSchema<Event> = v.GenericSchema<unknown, Event>;

export function toStored(event: object): object {
  return { v: formatVersion, ...event };
}

/** Undefined for an event that is damaged or from another format version. */
export function fromStored<Event>(schema: EventSchema<Event>, stored: unknown): Event | undefined {
  const result = isObject(stored) && stored.v === formatVersion ? v.safeParse(schema, stored) : undefined;
  return result?.success ? result.output : undefined;
}
