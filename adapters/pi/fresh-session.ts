import type { ExtensionCommandContext } from "@mariozechner/pi-coding-agent";
import type { StartFresh } from "../../application/plan/builds.ts";
import { refuse } from "../../domain/refusal.ts";
import type { PiSession } from "./pi-session.ts";
import { onNextSession } from "./succession.ts";

export function startFreshFrom(context: ExtensionCommandContext, { models }: PiSession): StartFresh {
  return async (handover) => {
    const own = models.current();
    let fresh: PiSession | undefined;
    const stopWaiting = onNextSession((session) => {
      fresh = session;
      fresh.isFreshBuild = true;
    });
    await context.newSession({ parentSession: context.sessionManager.getSessionFile() }).finally(stopWaiting);
    if (!fresh) return refuse("No fresh session was opened, so nothing has changed.");
    await fresh.models.select(own);
    await fresh.command(({ builds }) => builds.takeOver(handover));
    return "done";
  };
}
