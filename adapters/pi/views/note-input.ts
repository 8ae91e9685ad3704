import { Input, matchesKey } from "@mariozechner/pi-tui";
import { oneLine } from "../../../domain/text/plain-text.ts";
import { asPaste, pastedText } from "./keys.ts";

/** One line of text, edited by Pi's own input. */
export class NoteInput {
  private readonly input = new Input();

  constructor(text: string) {
    this.input.focused = true;
    // A paste leaves the cursor at the end.
    this.paste(text);
  }

  get text(): string {
    return this.input.getValue().trim();
  }

  onKey(key: string): "saved" | "cancelled" | undefined {
    if (matchesKey(key, "enter")) return "saved";
    if (matchesKey(key, "escape") || matchesKey(key, "ctrl+c")) return "cancelled";
    const pasted = pastedText(key);
    if (pasted === undefined) this.input.handleInput(key);
    else this.paste(pasted);
    return undefined;
  }

  render(width: number): readonly string[] {
    return this.input.render(width);
  }

  /** Pi's input would drop the line breaks, and so join the words. */
  private paste(text: string): void {
    this.input.handleInput(asPaste(oneLine(text.replace(/\r\n?/g, "\n"))));
  }
}
