import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { onCleanUp } from "./scratch.ts";
import { type Api, wireFormats } from "./wire-formats.ts";

export interface ModelRequest {
  /** With the messages in the shape of Chat Completions, whatever the API. */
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
  return content.flatMap((part) => ("text" in part ? { role, content: [part] } : []));
}

/** A model server on loopback that answers from a script. */
export async function startScriptedModel(script: Script, api: Api = "openai-completions") {
  const format = wireFormats[api];
  const requests: ModelRequest[] = [];
  let calls = 0;
  const server = createServer(async (incoming, response) => {
    const sent = JSON.parse(await readBody(incoming));
    const body: ModelRequest["body"] = { ...sent, messages: format.messages(sent) };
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
    const toolCalls = answer.tools?.map(([name, input]) => ({
      id: `call_${++calls}`,
      name,
      json: JSON.stringify(input),
    }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(format.stream({ promptTokens: 100, ...answer, toolCalls, number: requests.length }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}${format.path}`, requests };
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
