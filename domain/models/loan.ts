import * as v from "valibot";
import { type Selection, selectionSchema } from "./selection.ts";

/** The user's own selection is set aside while a phase or task has its own. */
const loanSchema = v.object({
  own: selectionSchema,
  applied: selectionSchema,
  holders: v.array(v.string()),
  /** Holders whose wish the user has overruled by picking a model. */
  overruled: v.array(v.string()),
});
export const loanEventSchema = v.object({ loan: v.nullable(loanSchema) });
export type Loan = v.InferOutput<typeof loanSchema>;

/**
 * What should be selected now. Whatever differs from what we last applied was picked by the user, and stands.
 * `holds` are in order, the latest winning.
 */
export function settleLoan(
  loan: Loan | null,
  current: Selection,
  holds: ReadonlyMap<string, Selection>,
): { readonly target: Selection; readonly own: Selection; readonly overruled: string[] } {
  const pickedModel = loan !== null && current.model !== loan.applied.model;
  const own = loan && !pickedModel ? withPickedThinking(loan, current) : current;
  const overruled = [...holds.keys()].filter(
    (holder) => loan?.overruled.includes(holder) || (pickedModel && loan.holders.includes(holder)),
  );
  const target = [...holds].reduce(
    (selected, [holder, wish]) =>
      overruled.includes(holder)
        ? selected
        : { model: wish.model ?? selected.model, thinking: wish.thinking ?? selected.thinking },
    own,
  );
  return { target, own, overruled };
}

function withPickedThinking({ own, applied }: Loan, { thinking }: Selection): Selection {
  return thinking === applied.thinking ? own : { ...own, thinking };
}
