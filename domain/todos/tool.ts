const actions = ["create", "list", "add", "complete", "cancel", "block"] as const;

/** It goes with every request, so each word costs. */
export const todoTool = {
  name: "todo",
  description:
    "Track multi-step work in todos that outlast compaction. create (text) gives an id. list shows the open ones, or with id one in full. add (id, text) notes progress. complete (id). cancel (id, text: why).",
  parameters: {
    type: "object",
    properties: { action: { type: "string", enum: actions }, id: { type: "string" }, text: { type: "string" } },
    required: ["action"],
  },
} as const;
