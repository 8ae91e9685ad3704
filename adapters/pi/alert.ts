import type { TUI } from "@mariozechner/pi-tui";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Host } from "./host.ts";

const title = "Pi";
const maxCharacters = 200;
const justNowMs = 5000;
const bell = "\x07";

/** Pi 1 tells a terminal that understands OSC 7501 when it is done or blocked, and that terminal tells the user. */
interface StatusReports {
  readonly programStatusSupported?: boolean;
}

/** Gets the attention of a user who is looking elsewhere. */
export class Alerts {
  private runEndedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly host: Host) {
    host.pi.on("agent_end", () => {
      this.runEndedAt = host.clock.now();
    });
  }

  send(text: string, { terminal }: TUI): void {
    const hasRunJustEnded = this.host.clock.now() - this.runEndedAt < justNowMs;
    if (hasRunJustEnded && (terminal as StatusReports).programStatusSupported) return;
    terminal.write(notification(text, process.env) + bell);
  }
}

/** Each terminal gets one kind, since some understand several and would show them all. */
export function notification(text: string, environment: NodeJS.ProcessEnv): string {
  // A semicolon would end the field.
  const body = excerpt(text, maxCharacters).replaceAll(";", ",");
  if (environment.KITTY_WINDOW_ID || environment.TERM === "xterm-kitty") return `\x1b]99;;${title}: ${body}\x1b\\`;
  if (environment.TERM_PROGRAM === "iTerm.app" || environment.LC_TERMINAL === "iTerm2") {
    return `\x1b]9;${title}: ${body}\x1b\\`;
  }
  return `\x1b]777;notify;${title};${body}\x1b\\`;
}
