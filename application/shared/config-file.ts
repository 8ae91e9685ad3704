import type { Warn } from "../../domain/config/fields.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Ui } from "../../ports/ui.ts";

const maxWarningsShown = 10;

/** A config file that is read at every use, and parsed and warned about only when its text has changed. */
export class ConfigFile<Value> {
  private last:
    | { readonly text: string; readonly value: Value | Refusal; readonly warnings: readonly string[] }
    | undefined;

  constructor(
    readonly path: string,
    private readonly parse: (text: string, warn: Warn) => Value | Refusal,
    private readonly files: FileSystem,
    private readonly ui: Pick<Ui, "notify">,
  ) {}

  /** Undefined when there is no file. A refusal names the file. */
  async read(): Promise<Value | Refusal | undefined> {
    const text = await this.files.read(this.path).catch((error: unknown) => refuse(messageOf(error)));
    const value = typeof text === "string" ? this.valueOf(text) : text;
    return isRefusal(value) ? refuse(`${this.path} cannot be read: ${value.reason}.`) : value;
  }

  /** A line on the file, and one for each warning. */
  async describe(): Promise<string[]> {
    const value = await this.read();
    if (value === undefined) return [`${this.path}: not found`];
    return isRefusal(value) ? [value.reason] : [`${this.path}: read`, ...(this.last?.warnings ?? [])];
  }

  private valueOf(text: string): Value | Refusal {
    if (text === this.last?.text) return this.last.value;
    const warnings: string[] = [];
    this.last = { text, value: this.parse(text, (warning) => warnings.push(warning)), warnings };
    const unshown = warnings.splice(maxWarningsShown).length;
    if (unshown > 0) warnings.push(`${unshown} more warnings will show once these are fixed.`);
    if (warnings.length > 0) {
      this.ui.notify(warnings.map((warning) => `${this.path}: ${warning}`).join("\n"), "warning");
    }
    return this.last.value;
  }
}
