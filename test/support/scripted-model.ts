import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { onCleanUp } from "./scratch.ts";

export interface ModelRequest {
  readonly body: { model: string; messages: { role: string; content: unknown }[]; tools?: unknown[] };
  /** The text of the last user message. */
  readonly prompt: string;
  /** The results of the tools called since that message. */
  readonly toolResults: string[];
  readonly isCompaction: boolean;
  readonly receivedAt: number;
}

export type Answer =
  | string
  | { text?: string; tools?: [name: string, input: object][]; finish?: string; promptTokens?: number }
  | { status: number; error: string };

export type Script = (request: ModelRequest) => Answer | Promise<Answer>;

export const never = () => new Promise<never>(() => {});

export function textOf(content: unknown) {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : String(content ?? "");
}

/** An OpenAI-style chat server on loopback that answers from a script. */
export async function startScriptedModel(script: Script) {
  const requests: ModelRequest[] = [];
  let calls = 0;
  const server = createServer(async (incoming, response) => {
    const body: ModelRequest["body"] = JSON.parse(await readBody(incoming));
    const lastUser = body.messages.findLastIndex(({ role }) => role === "user");
    const request = {
      body,
      prompt: textOf(body.messages[lastUser]?.content),
      toolResults: body.messages
        .slice(lastUser)
        .flatMap(({ role, content }) => (role === "tool" ? textOf(content) : [])),
      isCompaction: /summarization assistant/.test(textOf(body.messages[0]?.content)),
      receivedAt: performance.now(),
    };
    requests.push(request);
    const scripted = await script(request);
    const answer = typeof scripted === "string" ? { text: scripted } : scripted;
    if ("status" in answer) {
      response.writeHead(answer.status, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { message: answer.error } }));
      return;
    }
    const toolCalls = answer.tools?.map(([name, input], index) => ({
      index,
      id: `call_${++calls}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", content: answer.text, tool_calls: toolCalls } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: answer.finish ?? (toolCalls ? "tool_calls" : "stop") }],
        usage: { prompt_tokens: answer.promptTokens ?? 100, completion_tokens: 10 },
      },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}/v1`, requests };
}

/** A script that gives these answers one after another, and then an error. */
export function inOrder(...answers: (Answer | (() => Answer | Promise<Answer>))[]) {
  return () => {
    const answer = answers.shift() ?? { status: 400, error: "The script has no more answers." };
    return typeof answer === "function" ? answer() : answer;
  };
}

/** An answer that the model holds back until the test gives it. */
export function heldAnswer() {
  let give: (answer: Answer) => void;
  const promise = new Promise<Answer>((resolve) => {
    give = resolve;
  });
  return { answer: () => promise, give };
}
