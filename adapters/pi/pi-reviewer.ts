import { realpath } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import {
  type AgentSession,
  type CreateAgentSessionOptions,
  createAgentSession,
  DefaultResourceLoader,
  SessionManager,
  SettingsManager,
  type ToolDefinition,
} from "@mariozechner/pi-coding-agent";
import { isObject } from "../../domain/is-object.ts";
import { fullName } from "../../domain/models/choice.ts";
import type { EndedCall } from "../../domain/turns/run.ts";
import { totalTokens } from "../../domain/turns/usage.ts";
import type { ReviewRequest, ReviewTool } from "../../ports/reviewer.ts";
import type { Host } from "./host.ts";
import { type AssistantMessage, outcomeOf, type Reply, replyOf, textOf } from "./run-outcome.ts";
import { usageOf } from "./spending.ts";

/** Pi 1 counts this in the session's totals. */
interface NewerApi {
  appendUsage?(record: { readonly kind: string } & Pick<AssistantMessage, "provider" | "model" | "usage">): void;
}

/** Newer versions of Pi keep providers and keys here, and give an extension only the registry that wraps it. */
interface NewerRegistry {
  readonly runtime?: unknown;
}

const readingTools = ["read", "grep", "find", "ls"];

/** Reviews in a second Pi session, which lives in memory and loads no extension. Pi retries its requests as usual. */
export async function reviewInPi(host: Host, request: ReviewRequest): Promise<string> {
  const { signal } = request;
  const { session } = await createAgentSession(sessionOptions(host, request));
  session.agent.beforeToolCall = ({ toolCall, args }) => confine(request, toolCall.name, args);
  const replies = follow(host, session, request);
  const abort = (): void => void session.abort();
  signal.addEventListener("abort", abort);
  try {
    if (!signal.aborted) await session.prompt(request.prompt, { expandPromptTemplates: false });
  } finally {
    signal.removeEventListener("abort", abort);
    session.dispose();
  }
  const outcome = outcomeOf(replies, signal.aborted);
  if (outcome.kind === "completed") return outcome.reply;
  throw new Error("reason" in outcome ? outcome.reason : "the review was aborted");
}

function sessionOptions(host: Host, request: ReviewRequest): CreateAgentSessionOptions & { modelRuntime: unknown } {
  const { agentDir, context } = host;
  const cwd = request.folder;
  const { modelRegistry } = context;
  const settings = host.settings();
  const settingsManager = SettingsManager.inMemory({
    ...settings.getGlobalSettings(),
    ...settings.getProjectSettings(),
    // A summary's requests would escape the bounds.
    compaction: { enabled: false },
  });
  // It is never told to load, so it holds nothing but this prompt.
  const resourceLoader = new DefaultResourceLoader({ cwd, agentDir, settingsManager });
  resourceLoader.getSystemPrompt = () => request.instructions;
  return {
    cwd,
    agentDir,
    modelRegistry,
    authStorage: modelRegistry.authStorage,
    modelRuntime: (modelRegistry as NewerRegistry).runtime,
    model: modelRegistry.getAll().find((known) => fullName(known) === request.model) ?? context.model,
    thinkingLevel: request.model ? undefined : host.pi.getThinkingLevel(),
    tools: [...readingTools, request.diffTool.name],
    customTools: [defineTool(request.diffTool)],
    resourceLoader,
    settingsManager,
    sessionManager: SessionManager.inMemory(cwd),
  };
}

function defineTool({ run, ...tool }: ReviewTool): ToolDefinition {
  return {
    ...tool,
    label: tool.name,
    execute: async (_id, input) => ({ content: [{ type: "text", text: run(input) }], details: undefined }),
  };
}

/** No extension's gate sees these calls, and what they read may go to another provider than the builder's. */
async function confine(
  { folder, diffTool, isIgnored }: ReviewRequest,
  tool: string,
  input: unknown,
): Promise<{ block: true; reason: string } | undefined> {
  const path = isObject(input) && typeof input.path === "string" ? input.path : ".";
  const [root, target] = await Promise.all([realpath(folder), realpath(resolve(folder, path)).catch(() => "")]);
  const isInside = `${target}${sep}`.startsWith(join(root, sep));
  if (tool === diffTool.name) return undefined;
  if (!isInside) return { block: true, reason: `The project has no ${path}.` };
  // A glob makes ripgrep search ignored files too.
  if (tool === "grep" && isObject(input) && input.glob)
    return { block: true, reason: "Give a path in place of the glob." };
  const isPrivate = target !== root && (await isIgnored(target).catch(() => true));
  return isPrivate ? { block: true, reason: `Git ignores ${path}, so it is no part of the review.` } : undefined;
}

/** Listens to the agent itself, which waits for its listeners, as the session on Pi 0.73 does not. */
function follow(host: Host, { agent }: AgentSession, request: ReviewRequest): readonly Reply[] {
  const replies: Reply[] = [];
  let inputs = new Map<string, unknown>();
  const hear = (message: AssistantMessage): void => {
    const { provider, model, usage, content, stopReason } = message;
    replies.push(replyOf(message));
    inputs = new Map(content.flatMap((part) => (part.type === "toolCall" ? [[part.id, part.arguments]] : [])));
    if (stopReason === "aborted" && totalTokens(usageOf(usage)) === 0) return;
    request.spend(usageOf(usage));
    if (host.isOpen) (host.pi as NewerApi).appendUsage?.({ kind: "review", provider, model, usage });
  };
  agent.subscribe((event) => {
    if (event.type === "message_end" && event.message.role === "assistant") hear(event.message);
    // A run that begins after an abort, as a retry does, has not heard of it.
    if (event.type === "turn_start" && request.signal.aborted) agent.abort();
    if (event.type !== "turn_end" || event.toolResults.length === 0) return;
    const calls = event.toolResults.map(
      ({ toolName, toolCallId, content }): EndedCall => ({
        tool: toolName,
        input: inputs.get(toolCallId),
        result: textOf(content),
      }),
    );
    if (!request.proceed(calls)) agent.abort();
  });
  return replies;
}
