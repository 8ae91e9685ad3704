import { ShellScript } from "../bash/shell-script.ts";
import { isObject } from "../is-object.ts";
import type { PlanConfig } from "../plans/config.ts";
import type { Terms, ToolCall, Verdict } from "./call.ts";
import { type Hazard, hazards } from "./hazards/finding.ts";
import { HazardSearch, placesOf, type Surroundings } from "./hazards/search.ts";
import { hazardsOfTool } from "./hazards/tools.ts";
import { type ReadOnlyMeans, verdictWhileReadOnly } from "./read-only.ts";

export interface Situation {
  readonly terms: Terms;
  readonly isPlanning: boolean;
  readonly config: PlanConfig;
  readonly surroundings: Surroundings;
  readonly means?: ReadOnlyMeans;
}

type GateRule = (call: ToolCall, script: ShellScript | undefined, situation: Situation) => Promise<Verdict> | Verdict;

const allow: Verdict = { kind: "allow" };
const mildestFirst: readonly Verdict["kind"][] = ["allow", "sandbox", "ask", "refuse"];

const keepReadOnly: GateRule = (call, script, { terms, isPlanning, config, means = {} }) => {
  if (!isPlanning && !terms.readOnly) return allow;
  const rule = isPlanning ? "Plan mode is read-only" : "This task, though not later ones, is read-only";
  const verdict = verdictWhileReadOnly(call, script, config, means);
  return "reason" in verdict ? { ...verdict, reason: `${rule}. ${verdict.reason}` } : verdict;
};

const requireConsent: GateRule = async (call, script, { terms, surroundings }) => {
  if (!terms.byTimer && !terms.neverPushes) return allow;
  const counts = (hazard: Hazard): boolean => terms.byTimer || hazard === "publishes";
  const search = new HazardSearch(counts, surroundings);
  const found =
    (await search.among(hazardsOfTool(call, placesOf(surroundings)))) ?? (script && (await search.inScript(script)));
  if (!found) return allow;
  const rule = terms.byTimer
    ? "A timer started this turn, so the user has not approved this"
    : "This task may change only what is on this machine";
  const what = `${found.culprit ?? `this ${call.tool} call`} ${hazards[found.hazard]}`;
  return {
    kind: "refuse",
    reason: `${rule}: ${what}. Nothing of the call was run. Do not try another way: finish the rest, and tell the user what is left for them to ask for.`,
  };
};

/** The strictest of the rules' verdicts on a call. Its command, if it has one, is parsed once for them all. */
export async function verdictOn(call: ToolCall, situation: Situation): Promise<Verdict> {
  const command = isObject(call.input) ? call.input.command : undefined;
  const script = typeof command === "string" ? new ShellScript(command) : undefined;
  const verdicts = await Promise.all([keepReadOnly, requireConsent].map((rule) => rule(call, script, situation)));
  const strictness = ({ kind }: Verdict): number => mildestFirst.indexOf(kind);
  return verdicts.reduce((strictest, next) => (strictness(next) > strictness(strictest) ? next : strictest));
}
