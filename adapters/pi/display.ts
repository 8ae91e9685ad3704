import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { isObject } from "../../domain/is-object.ts";
import { toStored } from "../../domain/stored.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { oneLine } from "../../domain/text/plain-text.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Host } from "./host.ts";

interface NewerApi extends ExtensionAPI {
  registerMarkdownTransformer?(
    transform: (markdown: string, context: { readonly messageType: string; readonly isStreaming: boolean }) => string,
  ): void;
}

/** A text is shown as its first `keep` characters, and then `rest`. */
interface Rewrite {
  readonly keep: number;
  readonly rest: string;
}

const stream = "cadence-display";
/** By the key of the text. They outlive a session, as after /reload Pi redraws the conversation before the next starts. */
const rewritesKey = Symbol.for("pi-cadence.rewrites");
const shared = globalThis as { [rewritesKey]?: Map<string, Rewrite> };

/** Changes how a message looks in the terminal, and nothing of what is stored or sent to the model. */
export class Display {
  private isLoaded = false;

  constructor(
    private readonly host: Host,
    private readonly store: SessionStore,
  ) {
    store.onBranchChange(() => {
      this.isLoaded = false;
    });
  }

  caption(prompt: string, caption: string): void {
    this.show("user", prompt, `↳ ${oneLine(caption)}`);
  }

  /** False where Pi cannot do that. */
  show(role: "user" | "assistant", text: string, shown: string): boolean {
    const pi: NewerApi = this.host.pi;
    if (!pi.registerMarkdownTransformer || this.host.mode !== "terminal") return false;
    const [from, to] = [text.trim(), shown.trim()];
    let keep = 0;
    while (keep < to.length && from[keep] === to[keep]) keep++;
    const rewrite = { keep, rest: to.slice(keep) };
    rewrites().set(keyOf(role, from), rewrite);
    this.store.append(stream, toStored({ of: keyOf(role, from), ...rewrite }));
    return true;
  }

  /** Reads the branch's rewrites, once there is a message to draw. */
  load(): void {
    if (this.isLoaded) return;
    this.isLoaded = true;
    for (const stored of this.store.read(stream)) {
      const { of, keep, rest } = isObject(stored) ? stored : {};
      if (typeof keep === "number" && typeof rest === "string") rewrites().set(String(of), { keep, rest });
    }
  }
}

export function drawAsDisplayed(pi: NewerApi, display: () => Display | undefined): void {
  pi.registerMarkdownTransformer?.((markdown, { messageType, isStreaming }) => {
    if (isStreaming) return markdown;
    display()?.load();
    const text = markdown.trim();
    const rewrite = rewrites().size > 0 && rewrites().get(keyOf(messageType, text));
    return rewrite ? text.slice(0, rewrite.keep) + rewrite.rest : markdown;
  });
}

function rewrites(): Map<string, Rewrite> {
  shared[rewritesKey] ??= new Map();
  return shared[rewritesKey];
}

function keyOf(role: string, text: string): string {
  return `${role}-${fingerprint(text)}-${text.length}`;
}
