import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { PiSession } from "./pi-session.ts";

/** The flag stays set for the whole process, through /new and /reload, but counts once. */
const used = Symbol.for("pi-cadence.planitFlagUsed");
const shared = globalThis as { [used]?: true };
/** Lets a prompt that Pi sends at launch start first. Ours then waits for it instead of colliding with it. */
const sendDelayMs = 100;

function flagIndex(): number {
  return process.argv.findIndex((argument) => /^--planit(=|$)/.test(argument));
}

/** Only where it is needed, because Pi exits if pi-planit is still installed and registers it too. */
export function registerPlanitFlag(pi: ExtensionAPI): void {
  if (flagIndex() < 0 && !process.argv.some((argument) => argument === "--help" || argument === "-h")) return;
  pi.registerFlag("planit", { description: "Start in plan mode", type: "boolean" });
}

/** Pi takes the text after the flag for its value, and drops it. */
function swallowedText(index: number): string {
  const [flag = "", next = "-"] = process.argv.slice(index);
  if (flag.includes("=")) return flag.replace(/^--planit=(true$)?/, "");
  return /^[-@]/.test(next) ? "" : next;
}

export async function applyPlanitFlag(session: PiSession): Promise<void> {
  const index = flagIndex();
  if (index < 0 || shared[used]) return;
  shared[used] = true;
  const text = swallowedText(index);
  const plan = (message: string): Promise<void> => session.command(({ plan }) => plan.plan(message));
  // What was piped in is on its way as Pi's first message, and the text belongs with it.
  if (session.host.mode === "batch" && text !== "" && process.stdin.bytesRead > 0) {
    let isFirst = true;
    session.host.pi.on("input", (input) => {
      const result = isFirst ? ({ action: "transform", text: `${input.text}\n\n${text}` } as const) : undefined;
      isFirst = false;
      return result;
    });
    return plan("");
  }
  if (session.host.mode === "batch") return plan(text);
  await plan("");
  if (text !== "") session.host.clock.after(sendDelayMs, () => void plan(text));
}
