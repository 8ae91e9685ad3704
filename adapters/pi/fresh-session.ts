import type { ExtensionCommandContext } from "@mariozechner/pi-coding-agent";
import type { StartFresh } from "../../application/plan/build-command.ts";
import { refuse } from "../../domain/refusal.ts";
import type { PiSession } from "./pi-session.ts";

/** Pi loads the extension anew for each session, so the old one can reach the new one only through a global. */
const waiting = Symbol.for("pi-cadence.awaitedSession");
const shared = globalThis as { [waiting]?: (session: PiSession) => void };

export function announceSession(session: PiSession): void {
  shared[waiting]?.(session);
}

export function startFreshFrom(context: ExtensionCommandContext, { models }: PiSession): StartFresh {
  return async (handover) => {
    const own = models.current();
    let fresh: PiSession | undefined;
    shared[waiting] = (session) => {
      fresh = session;
    };
    try {
      await context.newSession({ parentSession: context.sessionManager.getSessionFile() });
    } finally {
      delete shared[waiting];
    }
    if (!fresh) return refuse("No fresh session was opened, so nothing has changed.");
    await fresh.models.select(own);
    await fresh.command(({ builds }) => builds.begin(handover));
    return "done";
  };
}
