import type { KnownModel, Selection } from "../domain/models/choice.ts";

export interface Models {
  known(): readonly KnownModel[];
  current(): Selection;
  /** For this conversation only: the user's saved defaults stay as they are. */
  select(selection: Selection): Promise<void>;
}
