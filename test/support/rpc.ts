import { createInterface } from "node:readline";
import { newPi, type World } from "./pi.ts";
import { eventually } from "./scratch.ts";

/** Pi in RPC mode. */
export function startRpc(world: World, ...args: string[]) {
  const { child, exited } = world.start("--mode", "rpc", ...args);
  const events = [];
  const listeners = new Set<(event) => void>();
  let stderr = "";
  const answered = new Set();
  let lastId = 0;
  child.stderr.on("data", (data) => {
    stderr += data;
  });
  createInterface({ input: child.stdout }).on("line", (line) => {
    events.push(JSON.parse(line));
    for (const listener of [...listeners]) listener(events.at(-1));
  });

  /** The next event that matches. */
  const next = (matches: (event) => boolean) =>
    new Promise((resolve, reject) => {
      const listener = (event) => matches(event) && listeners.delete(listener) && resolve(event);
      listeners.add(listener);
      exited.then(() => listeners.has(listener) && reject(new Error(`Pi exited: ${stderr}`)));
    });
  const send = (command: object) => {
    const id = String(++lastId);
    child.stdin.write(`${JSON.stringify({ id, ...command })}\n`);
    return next((event) => event.type === "response" && event.id === id);
  };
  const uiCalls = (method: string) =>
    events.filter((event) => event.type === "extension_ui_request" && event.method === method);
  const notices = (): string[] => uiCalls("notify").map(({ message }) => message);
  return {
    child,
    exited,
    events,
    next,
    send,
    uiCalls,
    notices,
    prompt: (message: string, options = {}) => send({ type: "prompt", message, ...options }),
    /** Answers the next dialog. */
    async answer(response: (request) => object) {
      const request = await eventually(() =>
        [...uiCalls("select"), ...uiCalls("confirm")].find(({ id }) => !answered.has(id)),
      );
      answered.add(request.id);
      child.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id: request.id, ...response(request) })}\n`);
      return request;
    },
    /** Sends a prompt, and waits until Pi has settled after it. */
    async turn(message: string) {
      const ended = next(({ type }) => type === (world.host === newPi ? "agent_settled" : "agent_end"));
      await send({ type: "prompt", message });
      await ended;
    },
    kill: () => child.kill("SIGKILL") && exited,
    notice: (pattern: RegExp) =>
      eventually(
        () => notices().find((message) => pattern.test(message)),
        () => `${pattern} in ${JSON.stringify(notices())} ${stderr}`,
      ),
    widget: (name: string) => uiCalls("setWidget").findLast(({ widgetKey }) => widgetKey === name)?.widgetLines,
  };
}
