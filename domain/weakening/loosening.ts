import { excerpt } from "../text/plain-text.ts";
import type { Finding } from "./change.ts";

const wordings = {
  "no tests": () => "stopped running the tests",
  "fewer tests": () => "was narrowed to fewer tests",
  "ignored failure": () => "was made to ignore a failure",
  "dropped command": (command: string) => `stopped running \`${command}\``,
  "gained setting": (setting: string) => `gained \`${setting}\``,
  "lost setting": (setting: string) => `lost \`${setting}\``,
  "gained filter": (option: string) => `was narrowed with \`${option}\``,
  "left out": (name: string) => `was made to leave out ${name}`,
  "lost threshold": (name: string) => `lost the threshold "${name}"`,
  "eased threshold": (how: string) => `eased the threshold ${how}`,
};

/** One way in which a script or a runner's configuration lets more pass than it did. */
export interface Loosening {
  readonly change: keyof typeof wordings;
  /** The command, option, path or threshold concerned. */
  readonly detail?: string;
}

export const fewerTests: Loosening = { change: "fewer tests" };
export const ignoredFailure: Loosening = { change: "ignored failure" };

export function eachAs(change: Loosening["change"], details: readonly string[]): Loosening[] {
  return details.map((detail) => ({ change, detail }));
}

/** `name` is what the sentence calls the script or the file, and `subject` what a plan would call it. */
export function loosened(path: string, subject: string, name: string, loosening: Loosening): Finding {
  const how = wordings[loosening.change](excerpt(loosening.detail ?? "", 80));
  return { path, kind: "check", subject, loosening, what: `${name} ${how}` };
}
