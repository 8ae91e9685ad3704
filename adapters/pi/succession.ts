import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { isOurStream } from "./branch-index.ts";
import type { PiSession } from "./pi-session.ts";

type Heir = (session: PiSession) => void;

/** Pi loads the extension anew for each session, so one can reach the next only through a global. */
const key = Symbol.for("pi-cadence.forNextSession");
const shared = globalThis as { [key]?: Set<Heir> };

/** Until cancelled, `heir` is called with the next session of this process, before that one reads its state. */
export function onNextSession(heir: Heir): () => void {
  shared[key] ??= new Set();
  const heirs = shared[key].add(heir);
  return () => heirs.delete(heir);
}

/** Takes what the last session left, and arranges what this one will leave. */
export function succeed(session: PiSession): void {
  for (const heir of shared[key] ?? []) heir(session);
  delete shared[key];

  const { pi, context } = session.host;
  let beforeFork: readonly SessionEntry[] = [];
  pi.on("session_before_fork", ({ entryId }) => {
    beforeFork = context.sessionManager.getBranch(entryId);
  });
  pi.on("session_shutdown", ({ reason }) => {
    if (reason === "quit") return;
    onNextSession((next) =>
      passOnWarnings(session, next, reason === "reload" ? "Cut short by the reload" : "In the session that you left"),
    );
    if (reason === "reload") return;
    const { isOn, loops } = session.features.followUps;
    onNextSession((next) => {
      Object.assign(next.features.followUps, { isOn, loops });
      if (reason === "fork") restoreFork(next, beforeFork);
    });
  });
}

/** Ending a session stops its check, chain or build. */
function passOnWarnings({ ui: { unshown } }: PiSession, next: PiSession, heading: string): void {
  if (unshown.length === 0) return;
  next.afterLaunch(() => next.ui.notify(`${heading}:\n${unshown.join("\n")}`, "warning"));
}

/** On Pi 0.73, a fork from before the first reply comes up empty, which would end plan mode unasked. */
function restoreFork({ store }: PiSession, entries: readonly SessionEntry[]): void {
  if (store.branch().hasState) return;
  for (const entry of entries) {
    if (entry.type === "custom" && isOurStream(entry.customType)) store.append(entry.customType, entry.data as object);
  }
}
