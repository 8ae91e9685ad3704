import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { launchHasAttachments } from "./launch-message.ts";
import type { PiSession } from "./pi-session.ts";

/** The flag stays set for the whole process, but the text after it counts once. */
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

/** `isNew` is for a session that /new has opened. */
export async function applyPlanitFlag(session: PiSession, isNew: boolean): Promise<void> {
  const { host } = session;
  const index = flagIndex();
  if (index < 0 || !host.ownsProcess) return;
  const isLaunch = !shared[used];
  shared[used] = true;
  if (!isLaunch && (!isNew || session.isFreshBuild)) return;
  // Awaited in every mode, so that no message comes before it.
  if ((await session.features.plan.plan("")) === "failed") host.exitWithFailure();
  const text = isLaunch ? swallowedText(index) : "";
  if (text === "") return;
  const send = (): Promise<void> => session.command(({ plan }) => plan.plan(text));
  if (launchHasAttachments(host)) appendToFirstMessage(host.pi, text);
  else if (host.mode === "batch") await send();
  else host.clock.after(sendDelayMs, () => void send());
}

/** What was piped in or attached is on its way as Pi's first message, and the text belongs with it. */
function appendToFirstMessage(pi: ExtensionAPI, text: string): void {
  let isFirst = true;
  pi.on("input", (input) => {
    if (!isFirst) return undefined;
    isFirst = false;
    return { action: "transform", text: `${input.text.trimEnd()}\n\n${text}` };
  });
}
