interface Reply {
  /** Of the request. */
  readonly number: number;
  readonly text?: string;
  readonly toolCalls?: { id: string; name: string; json: string }[];
  /** In the words of Chat Completions, which alone passes it on. */
  readonly finish?: string;
  readonly promptTokens: number;
}

const replyTokens = 10;
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

const chatCompletions = {
  path: "/v1",
  messages: (body) => body.messages,
  stream({ text, toolCalls, finish, promptTokens }: Reply) {
    const calls = toolCalls?.map(({ id, name, json }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: json },
    }));
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", content: text, tool_calls: calls } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: finish ?? (calls ? "tool_calls" : "stop") }],
        usage: { prompt_tokens: promptTokens, completion_tokens: replyTokens },
      },
    ];
    return `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;
  },
};

const anthropicMessages = {
  path: "",
  /** One for each block. The mark for the cache moves with each request, and is no part of the prefix. */
  messages: ({ system, messages }) =>
    [{ role: "system", content: system }, ...messages].flatMap(({ role, content }) =>
      (typeof content === "string" ? [{ type: "text", text: content }] : content).map(({ cache_control, ...block }) =>
        block.type === "tool_result" ? { ...block, role: "tool" } : { role, content: [block] },
      ),
    ),
  stream({ number, text, toolCalls = [], promptTokens }: Reply) {
    const blocks = [
      ...(text ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text } }] : []),
      ...toolCalls.map(({ id, name, json }) => ({
        start: { type: "tool_use", id, name, input: {} },
        delta: { type: "input_json_delta", partial_json: json },
      })),
    ];
    const usage = { input_tokens: promptTokens, output_tokens: replyTokens };
    return named([
      { type: "message_start", message: { id: `msg_${number}`, role: "assistant", content: [], usage } },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: toolCalls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

const responses = {
  path: "/v1",
  messages: ({ input }) =>
    input.map((item) =>
      item.type === "function_call_output" ? { ...item, role: "tool", content: item.output } : item,
    ),
  stream({ number, text, toolCalls = [], promptTokens }: Reply) {
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [
      ...(text ? [{ type: "message", id: `msg_${number}`, role: "assistant", content }] : []),
      ...toolCalls.map(({ id, name, json }) => ({
        type: "function_call",
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: json,
      })),
    ];
    const usage = { input_tokens: promptTokens, output_tokens: replyTokens, total_tokens: promptTokens + replyTokens };
    const id = `resp_${number}`;
    return named([
      { type: "response.created", response: { id } },
      ...output.flatMap((item, index) => [
        { type: "response.output_item.added", output_index: index, item },
        { type: "response.output_item.done", output_index: index, item },
      ]),
      { type: "response.completed", response: { id, status: "completed", output, usage } },
    ]);
  },
};

/** By Pi's name for each API: how to read a request's messages, and how to stream a reply. */
export const wireFormats = {
  "openai-completions": chatCompletions,
  "anthropic-messages": anthropicMessages,
  "openai-responses": responses,
};
export type Api = keyof typeof wireFormats;
