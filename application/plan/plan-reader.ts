type PlanReader = typeof import("../../domain/plans/plan-text.ts");

let loading: Promise<PlanReader> | undefined;

/** Loaded on first use, off the host's launch path. */
export function planReader(): Promise<PlanReader> {
  loading ??= import("../../domain/plans/plan-text.ts");
  return loading;
}
