import { type Component, truncateToWidth } from "@mariozechner/pi-tui";
import { isWider, type View } from "./view.ts";

/** Sent by Pi 1 in its full-screen mode. */
interface MouseEvent {
  readonly type: string;
  readonly button: string;
  readonly x: number;
  readonly y: number;
  readonly wheelDelta?: number;
}

export interface PiComponent extends Component {
  /** Set by Pi. False while another dialog is on top. */
  focused: boolean;
  /** The most rows that it has taken. */
  readonly tallest: number;
  /** Without it, Pi 1 takes PgUp and PgDn for the transcript. */
  readonly capturesViewportInput: true;
  handleMouse(event: MouseEvent): { readonly handled: true } | undefined;
  dispose(): void;
}

/** An exception or an over-wide line from a component would crash Pi. */
export function asComponent(
  view: View,
  height: () => number,
  onDispose: () => void,
  onError: (error: unknown) => void,
): PiComponent {
  const safely = <Value>(action: () => Value): Value | undefined => {
    try {
      return action();
    } catch (error) {
      onError(error);
      return undefined;
    }
  };
  let tallest = 0;
  return {
    focused: false,
    get tallest() {
      return tallest;
    },
    capturesViewportInput: true,
    render(width: number): string[] {
      const lines = safely(() => view.render(width, height())) ?? [];
      tallest = Math.max(tallest, lines.length);
      return lines.map((line) => (isWider(line, width) ? truncateToWidth(line, width, "") : line));
    },
    handleInput: (key) => safely(() => view.onKey(key)),
    handleMouse({ type, button, x, y, wheelDelta = 0 }: MouseEvent): { handled: true } | undefined {
      // Pi sends a click to whoever took the press.
      const isClick = view.onClick && button === "left" && (type === "press" || type === "click");
      if (type !== "wheel" && !isClick) return undefined;
      if (type === "wheel") safely(() => view.onWheel(wheelDelta));
      if (type === "click") safely(() => view.onClick?.(x, y));
      return { handled: true };
    },
    invalidate: () => undefined,
    dispose(): void {
      onDispose();
      // A view closes itself in the middle of handling a key, and may start a timer on its way out.
      queueMicrotask(() => safely(() => view.dispose?.()));
    },
  };
}
