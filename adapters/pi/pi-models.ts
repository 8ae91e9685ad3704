import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { JsonFile } from "../../application/shared/json-file.ts";
import { fullName, type KnownModel } from "../../domain/models/choice.ts";
import type { Selection } from "../../domain/models/selection.ts";
import type { Models } from "../../ports/models.ts";
import type { Host } from "./host.ts";
import { piHas } from "./pi-version.ts";

const savedDefaults = ["defaultProvider", "defaultModel", "defaultThinkingLevel"];

export class PiModels implements Models {
  constructor(
    private readonly host: Host,
    private readonly settings: JsonFile,
  ) {}

  known(): readonly KnownModel[] {
    if (!this.host.isOpen) return [];
    const { modelRegistry } = this.host.context;
    return modelRegistry.getAll().map((model) => ({
      provider: model.provider,
      id: model.id,
      hasKey: modelRegistry.hasConfiguredAuth(model),
      hasPrice: model.cost.input > 0 || model.cost.output > 0,
    }));
  }

  current(): Selection {
    if (!this.host.isOpen) return {};
    const { model } = this.host.context;
    return { model: model && fullName(model), thinking: this.host.pi.getThinkingLevel() };
  }

  async select({ model: name, thinking }: Selection): Promise<void> {
    if (!this.host.isOpen) return;
    const { pi, context } = this.host;
    const model =
      name === this.current().model
        ? undefined
        : context.modelRegistry.getAll().find((known) => fullName(known) === name);
    await this.keepingDefaults(async () => {
      if (model && !(await pi.setModel(model))) throw new Error(`There is no API key for ${name}.`);
      if (thinking) pi.setThinkingLevel(thinking as ReturnType<ExtensionAPI["getThinkingLevel"]>);
    });
  }

  private async keepingDefaults(change: () => Promise<void>): Promise<void> {
    let before: Record<string, unknown> | undefined;
    const remember = (current: Record<string, unknown>): Record<string, unknown> => {
      before = Object.fromEntries(savedDefaults.map((key) => [key, current[key]]));
      return {};
    };
    // Read as an update, so that the writer is loaded and the defaults can be put back at once.
    // Pi does not write a file that cannot be parsed either.
    if (!piHas("unsaved model switches")) await this.settings.update(remember).catch(() => undefined);
    try {
      await change();
    } finally {
      // Pi's write is queued as a microtask.
      if (before) await new Promise(setImmediate).then(() => this.settings.update(() => ({ ...before })));
    }
  }
}
