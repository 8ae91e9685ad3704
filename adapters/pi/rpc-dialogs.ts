import { optionText } from "../../domain/questions/option-text.ts";
import type { Question } from "../../domain/questions/questions.ts";
import { oneLine, plainText } from "../../domain/text/plain-text.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Dialogs, Document, Offer } from "../../ports/ui.ts";
import type { Host } from "./host.ts";

const ownAnswer = "Type an answer";

/** Pi's own dialogs, which an RPC client draws. */
export class RpcDialogs implements Dialogs {
  private readonly session = new AbortController();

  constructor(private readonly host: Host) {
    host.onClose(() => this.session.abort());
  }

  choose(title: string, options: readonly string[], details?: string): Promise<number | undefined> {
    return this.select(details ? `${title}\n${details}` : title, options, { signal: this.session.signal });
  }

  /** A risky question is asked like any other: the protocol selects no answer, and scripted clients expect a confirm. */
  async confirm(question: string, details?: Document): Promise<boolean> {
    const { signal } = this.session;
    return (
      this.host.isOpen && this.host.context.ui.confirm(oneLine(question), plainText(details?.text ?? ""), { signal })
    );
  }

  async ask(questions: readonly Question[]): Promise<readonly string[] | undefined> {
    const answers: string[] = [];
    for (const question of questions) {
      const answer = await this.answer(question);
      if (answer === undefined) return undefined;
      answers.push(answer);
    }
    return answers;
  }

  offer({ title, options, deadline, onChoice }: Offer): Cancel {
    const offer = new AbortController();
    // The timeout lets the client show a countdown. It is a little late, so that it cannot pass for a dismissal.
    const timeout = deadline && deadline - this.host.clock.now() + 100;
    this.select(title, options, { signal: offer.signal, timeout }).then(onChoice, () => onChoice(undefined));
    return () => offer.abort();
  }

  private async answer({ text, options }: Question): Promise<string | undefined> {
    const { signal } = this.session;
    if (options.length > 0) {
      const index = await this.select(text, [...options.map(optionText), ownAnswer], { signal });
      if (index !== options.length) return index === undefined ? undefined : options[index]?.label;
    }
    if (!this.host.isOpen) return undefined;
    return (await this.host.context.ui.input(plainText(text), "Your answer", { signal }))?.trim() || undefined;
  }

  private async select(
    title: string,
    options: readonly string[],
    terms: { signal: AbortSignal; timeout?: number },
  ): Promise<number | undefined> {
    if (!this.host.isOpen) return undefined;
    const labels = options.map(oneLine);
    const index = labels.indexOf((await this.host.context.ui.select(plainText(title), labels, terms)) ?? "");
    return index < 0 ? undefined : index;
  }
}
