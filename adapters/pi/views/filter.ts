import { Input } from "@mariozechner/pi-tui";
import { oneLine } from "../../../domain/text/plain-text.ts";

/** Type-to-filter. Pi's own input does the editing, so pastes and every script work as they do in Pi. */
export class Filter {
  private readonly input = new Input();

  get text(): string {
    return oneLine(this.input.getValue());
  }

  /** Whether the key changed the text. */
  onKey(key: string): boolean {
    const before = this.input.getValue();
    this.input.handleInput(key);
    return this.input.getValue() !== before;
  }
}
