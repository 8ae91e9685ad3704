import type { KnownModel } from "../../domain/models/choice.ts";
import type { Selection } from "../../domain/models/selection.ts";
import type { Models } from "../../ports/models.ts";

export class MemoryModels implements Models {
  /** Setting it is the user picking a model. */
  selected: Selection;

  /** Names are `provider/id`. The first is selected. */
  constructor(private readonly names: readonly string[] = []) {
    this.selected = { model: names[0], thinking: "off" };
  }

  known(): readonly KnownModel[] {
    return this.names
      .map((name) => name.split("/"))
      .map(([provider = "", ...id]) => ({ provider, id: id.join("/"), hasKey: true }));
  }

  current(): Selection {
    return this.selected;
  }

  async select(selection: Selection): Promise<void> {
    this.selected = selection;
  }
}
