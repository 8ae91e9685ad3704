import { isObject } from "../is-object.ts";

const actionKeys = ["action", "operation", "op", "method"];
/** In other tools these hold a shell command or free text. */
const lspActionKeys = [...actionKeys, "command", "request", "type", "kind", "mode"];

/** What a tool with several actions is asked to do. */
export function actionOf(input: unknown, keys: readonly string[] = actionKeys): string | undefined {
  const fields = isObject(input) ? keys.map((key) => input[key]) : [];
  return fields.find((field) => typeof field === "string");
}

const query =
  /^(textdocument|goto|find|get|list|prepare)?(workspace|document|type)?(definitions?|declarations?|implementations?|references|hover|symbols?|diagnostics?|signature(help)?|(incoming|outgoing)calls|callhierarchy|completions?|highlights?|status|capabilities)$/;

/** Why a call to a language server tool may change files. Such tools differ, so only known queries pass. */
export function objectionToLsp(input: unknown): string | undefined {
  const action = actionOf(input, lspActionKeys);
  const applies = isObject(input) && [input.apply, input.fix, input.newName, input.new_name].some(Boolean);
  const isQuery = action === undefined || query.test(action.toLowerCase().replace(/[^a-z]/g, ""));
  return isQuery && !applies
    ? undefined
    : "This lsp action may change files. Queries still work: definition, references, hover, symbols, diagnostics and the like.";
}
