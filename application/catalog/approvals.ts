import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { namesReached, type Takeover } from "../../domain/tasks/takeovers.ts";
import { fold } from "../../domain/text/plain-text.ts";
import type { Dialogs, Ui } from "../../ports/ui.ts";
import type { Approval, ApprovalFile } from "./approval-file.ts";
import type { Library } from "./library.ts";

/** Asks before a project's check runs, or a project takes over a name or loosens a setting. */
export class Approvals {
  /** The contents that the user has turned down, and is not asked about again in this session. */
  private readonly declined = new Set<string>();

  constructor(
    private readonly file: ApprovalFile,
    private readonly library: Library,
    private readonly ui: Ui,
  ) {}

  /** Asks the user, unless this exact command is approved already. */
  async require(task: string, command: string): Promise<Refusal | undefined> {
    const isApproved = await this.file.read().catch(notApproved);
    if (isRefusal(isApproved)) return isApproved;
    if (isApproved(command)) return undefined;
    const subject = `"${task}" has a check from this project`;
    if (!this.ui.dialogs)
      return refuse(`${subject} that you have not approved:\n\n${command}\n\n${howToApprove(command)}`);
    // What a short terminal cuts off is the end.
    const question = `Always allow this shell command in this project? ${subject}.`;
    const isAllowed = await this.ui.dialogs.confirm(question, { format: "text", text: command });
    return isAllowed ? this.store(command) : refuse(`The check of "${task}" was not approved, so nothing was sent.`);
  }

  /**
   * The catalog in which to look up these names, once the user has decided on each one that the project contests.
   * With no one to ask, a contested name is refused.
   */
  async settle(catalog: Catalog, typed: readonly string[]): Promise<Catalog | Refusal> {
    if (catalog.pending.length === 0) return catalog;
    const reached = namesReached(catalog.layers, typed);
    const takeover = catalog.pending.find(({ name, content }) => reached.has(name) && !this.declined.has(content));
    if (!takeover) return catalog;
    const { name, content } = takeover;
    if (!this.ui.dialogs) {
      const problem = `Nothing was sent: this project redefines "${name}", and you have not approved that:`;
      return refuse(`${problem}\n\n${content}\n\n${howToApprove(name)}`);
    }
    const refusal = (await this.confirm(takeover, this.ui.dialogs)) && (await this.store(takeover));
    return refusal || this.settle((await this.library.load()).catalog, typed);
  }

  /** /cadence approve: a contested name or setting, or else a check's command. Returns what to tell the user. */
  async approve(text: string): Promise<string | Refusal> {
    const takeover = await this.takeoverMeantBy(text);
    if (!takeover) return (await this.store(text)) ?? `This project's tasks may now run the check: ${text}`;
    const { dialogs } = this.ui;
    if (dialogs && !(await this.confirm(takeover, dialogs))) return refuse(`"${takeover.name}" was not approved.`);
    const done = `This project's "${takeover.name}" now applies, until it changes:\n\n${takeover.content}`;
    return (await this.store(takeover)) ?? done;
  }

  /** A project may spell a check like a contested name. Approving the check must not hand over the name. */
  private async takeoverMeantBy(text: string): Promise<Takeover | undefined> {
    const { pending, layers } = (await this.library.load()).catalog;
    const { tasks, templates, chains } = layers.project;
    const isCheck =
      [...tasks, ...templates].some(({ check }) => check === text) ||
      [...chains.values()].some(({ loop }) => loop?.until === text);
    const isApproved = await this.file.read().catch(() => undefined);
    return isCheck && !isApproved?.(text) ? undefined : pending.find(({ name }) => name === fold(text));
  }

  private async confirm({ name, content }: Takeover, dialogs: Dialogs): Promise<boolean> {
    const question = `Let this project redefine "${name}"? If not, your own applies.`;
    const isAllowed = await dialogs.confirm(question, { format: "text", text: content }, { isRisky: true });
    if (!isAllowed) this.declined.add(content);
    return isAllowed;
  }

  private store(approval: Approval): Promise<Refusal | undefined> {
    return this.file.add(approval).then(() => undefined, notApproved);
  }
}

function howToApprove(text: string): string {
  return `To approve it, run in this folder: pi -p ${shellQuoted(`/cadence approve ${text}`)}`;
}

function notApproved(error: unknown): Refusal {
  return refuse(`It is not approved, and nothing was sent: ${messageOf(error)}. Fix that and try again.`);
}
