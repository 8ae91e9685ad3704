import { statSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "./host.ts";
import { piHas } from "./pi-version.ts";

interface NewerRegistry {
  refresh(options: { readonly allowNetwork: boolean }): unknown;
}

/** Pi reads auth.json anew for each request, but tells extensions which models have a key from an earlier reading. */
export class KeyWatch {
  private savedAt: number | undefined;
  private refreshed: Promise<unknown> | undefined;

  constructor(private readonly host: Host) {
    this.savedAt = this.lastSaved();
  }

  /** Resolves when Pi's list of models knows the keys that are in the file now. */
  async catchUp(): Promise<void> {
    const savedAt = this.lastSaved();
    if (savedAt !== this.savedAt && piHas("live keys") && this.host.isOpen) {
      const registry: NewerRegistry = this.host.context.modelRegistry;
      this.savedAt = savedAt;
      this.refreshed = Promise.resolve(registry.refresh({ allowNetwork: false })).catch(() => undefined);
    }
    await this.refreshed;
  }

  private lastSaved(): number | undefined {
    return statSync(join(this.host.agentDir, "auth.json"), { throwIfNoEntry: false })?.mtimeMs;
  }
}
