import type { ExtensionCommandContext, InputEvent } from "@mariozechner/pi-coding-agent";
import type { Features } from "../../application/features.ts";
import type { StartFresh } from "../../application/plan/builds.ts";
import type { Outcome } from "../../application/shared/outcome.ts";
import { refuse } from "../../domain/refusal.ts";
import { startFreshFrom } from "./fresh-session.ts";
import { attachedImages, splitMessage } from "./launch-message.ts";
import type { Attachment } from "./pi-agent.ts";
import type { PiSession } from "./pi-session.ts";

export type Run = (features: Features, typed: string, startFresh: StartFresh) => Promise<Outcome>;

interface Command {
  readonly name: string;
  readonly run: Run;
  readonly rest: string;
}

const noFreshSession: StartFresh = async () =>
  refuse("Pi opens a fresh session only for a command that is on one line, with nothing attached. Type it that way.");

/**
 * Pi finds a command only at the very start of a message and before a space, and takes piped text for one too.
 * Here a command is what the user began with one of our names, whatever whitespace follows, and nothing else.
 */
export class CommandRouter {
  private readonly runs = new Map<string, Run>();
  /** Only a command's context can open a session, and it lasts as long as this one does. */
  private startFresh = noFreshSession;

  add(name: string, run: Run): void {
    this.runs.set(name, run);
  }

  /** For a message that Pi took for a command of ours. */
  async onCommand(session: PiSession, text: string, context: ExtensionCommandContext): Promise<void> {
    this.startFresh = startFreshFrom(context, session);
    const { attached, command } = this.read(session, text);
    const images = attached === "" ? [] : attachedImages();
    if (images.length > 0) {
      const cause = "the piped text begins like a command. Pipe it with a line before it";
      session.ui.notify(`Pi dropped ${images.join(", ")}, because ${cause}.`, "warning");
    }
    if (command) await this.run(session, command, { text: attached });
    else await session.command(() => session.agent.relay(text).then(() => "done"));
  }

  /** For a message that Pi did not take for a command. True if it was one. */
  async onInput(session: PiSession, { source, text, images }: InputEvent): Promise<boolean> {
    if (source === "extension") return false;
    const { attached, command } = this.read(session, text);
    if (command) await this.run(session, command, { text: attached, images });
    return command !== undefined;
  }

  private read({ host }: PiSession, text: string): { attached: string; command: Command | undefined } {
    const { attached, typed } = splitMessage(host, text, (argument) => this.commandIn(argument) !== undefined);
    return { attached, command: this.commandIn(typed) };
  }

  private commandIn(text: string): Command | undefined {
    const [start = "", name = ""] = /^\s*\/(\S+)(?:\r\n|\s)?/.exec(text) ?? [];
    const run = this.runs.get(name);
    return run && { name, run, rest: text.slice(start.length) };
  }

  private run(session: PiSession, { name, run, rest }: Command, attachment: Attachment): Promise<void> {
    const { agent, ui } = session;
    if (attachment.text === "" && !attachment.images?.length) {
      return session.command((features) => run(features, rest, this.startFresh));
    }
    const isTheRequest = name === "planit" && rest.trim() === "" && attachment.text !== "";
    return session.command(async (features) => {
      agent.attachment = isTheRequest ? { ...attachment, text: "" } : attachment;
      try {
        return await (isTheRequest ? features.plan.plan(attachment.text) : run(features, rest, this.startFresh));
      } finally {
        if (agent.attachment)
          ui.notify(
            `What was piped in or attached was not passed on: /${name} sent no message to take it along.`,
            "warning",
          );
        agent.attachment = undefined;
      }
    });
  }
}
