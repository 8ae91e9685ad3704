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
  /** The briefings since that message. */
  readonly briefing: string;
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

const isBriefing = (content: unknown) => textOf(content).startsWith("<briefing");

/** A briefing is sent as a part of the user message next to it. */
function apartFromBriefings({ role, content }) {
  const isJoined = role === "user" && Array.isArray(content) && content.some((part) => isBriefing([part]));
  if (!isJoined) return [{ role, content }];
  return content.flatMap((part) => (part.type === "text" ? { role, content: [part] } : []));
}

/** An OpenAI-style chat server on loopback that answers from a script. */
export async function startScriptedModel(script: Script) {
  const requests: ModelRequest[] = [];
  let calls = 0;
  const server = createServer(async (incoming, response) => {
    const body: ModelRequest["body"] = JSON.parse(await readBody(incoming));
    const messages = body.messages.flatMap(apartFromBriefings);
    const lastUser = messages.findLastIndex(({ role, content }) => role === "user" && !isBriefing(content));
    const since = messages.slice(lastUser);
    const request = {
      body,
      prompt: textOf(messages[lastUser]?.content),
      toolResults: since.flatMap(({ role, content }) => (role === "tool" ? textOf(content) : [])),
      briefing: since.flatMap(({ content }) => (isBriefing(content) ? textOf(content) : [])).join("\n"),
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

/** How many requests do not begin with all of the request before them, tools included. Each is a prompt-cache miss. */
export function brokenPrefixes(requests: ModelRequest[]) {
  const prefix = ({ body }: ModelRequest, length: number) =>
    JSON.stringify([body.tools, body.messages.slice(0, length)]);
  return requests.slice(1).filter((request, index) => {
    const { length } = requests[index].body.messages;
    return prefix(request, length) !== prefix(requests[index], length);
  }).length;
}

export const allText = ({ body }: ModelRequest) => body.messages.map(({ content }) => textOf(content)).join("\n");

export const overflow = { status: 400, error: "Your input exceeds the context window of this model" };

/** Answers compactions with a summary, and all else from the script. */
export const summarizing =
  (script: Script): Script =>
  (request) =>
    request.isCompaction ? "Summary" : script(request);
