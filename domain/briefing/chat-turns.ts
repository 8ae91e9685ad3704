import { isObject } from "../is-object.ts";
import { isBriefing } from "./briefing.ts";

/**
 * For the messages of a Chat Completions request. Strict chat templates reject two user messages in a row, so a
 * briefing becomes a part of the user message before it, or else of the one after it.
 */
export function joinBriefings(messages: readonly unknown[]): unknown[] {
  const joined: unknown[] = [];
  for (const message of messages) {
    const before = userParts(joined.at(-1));
    const parts = userParts(message);
    if (before && parts && (before.every(isBriefingPart) || parts.every(isBriefingPart))) {
      joined[joined.length - 1] = { ...(message as object), content: [...before, ...parts] };
    } else joined.push(message);
  }
  return joined;
}

function userParts(message: unknown): readonly unknown[] | undefined {
  if (!isObject(message) || message.role !== "user") return undefined;
  if (typeof message.content === "string") return [{ type: "text", text: message.content }];
  return Array.isArray(message.content) ? message.content : undefined;
}

function isBriefingPart(part: unknown): boolean {
  return isObject(part) && typeof part.text === "string" && isBriefing(part.text);
}
