import type { KnownModel } from "../domain/models/choice.ts";
import type { Selection } from "../domain/models/selection.ts";

export interface Models {
  known(): readonly KnownModel[];
  current(): Selection;
  /** For this conversation only: the user's saved defaults stay as they are. */
  select(selection: Selection): Promise<void>;
}
