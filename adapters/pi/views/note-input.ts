import { Input, matchesKey } from "@mariozechner/pi-tui";
import { oneLine } from "../../../domain/text/plain-text.ts";

const pasteStart = "\x1b[200~";
const pasteEnd = "\x1b[201~";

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
    if (key.startsWith(pasteStart)) this.paste(key.slice(pasteStart.length).replace(pasteEnd, ""));
    else this.input.handleInput(key);
    return undefined;
  }

  render(width: number): readonly string[] {
    return this.input.render(width);
  }

  /** Pi's input would drop the line breaks, and so join the words. */
  private paste(text: string): void {
    this.input.handleInput(pasteStart + oneLine(text.replace(/\r\n?/g, "\n")) + pasteEnd);
  }
}
