import { type Component, truncateToWidth } from "@mariozechner/pi-tui";
import { messageOf } from "../../../domain/refusal.ts";
import type { Markers } from "../../../domain/text/markers.ts";
import { oneLine } from "../../../domain/text/plain-text.ts";
import type { Host } from "../host.ts";
import { isWider, type Screen, type View } from "./view.ts";

/** Pi's footer and the space around the editor. */
const rowsOfPi = 4;
const minHeight = 6;

/** Sent by Pi 1 in its full-screen mode. */
interface MouseEvent {
  readonly type: string;
  readonly button: string;
  readonly x: number;
  readonly y: number;
  readonly wheelDelta?: number;
}

interface PiComponent extends Component {
  /** Without it, Pi 1 takes PgUp and PgDn for the transcript. */
  readonly capturesViewportInput: true;
  handleMouse(event: MouseEvent): { readonly handled: true } | undefined;
  dispose(): void;
}

/** Shows views in the editor's place, one at a time: on Pi 0.73 a second dialog orphans the first. */
export class ViewQueue {
  isShowing = false;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly widgetRows: () => number,
  ) {}

  open<Result>(markers: Markers, create: (screen: Screen<Result>) => View): Promise<Result | undefined> {
    const result = this.last
      .then(() => (this.host.isOpen ? this.show(markers, create) : undefined))
      .catch((error: unknown) => {
        if (this.host.isOpen) this.host.context.ui.notify(`The view failed: ${oneLine(messageOf(error))}`, "error");
        return undefined;
      })
      .finally(() => {
        this.isShowing = false;
      });
    this.last = result;
    return result;
  }

  private show<Result>(markers: Markers, create: (screen: Screen<Result>) => View): Promise<Result | undefined> {
    this.isShowing = true;
    // A promise of our own: on a reload, Pi 1 disposes of a view without settling the one that it returns.
    return new Promise((resolve, reject) => {
      const shown = this.host.context.ui.custom<void>((tui, theme, _keys, remove) => {
        const close = (result?: Result): void => {
          resolve(result);
          remove();
        };
        const repaint = (): void => {
          tui.requestRender();
          this.host.paintSoon(tui);
        };
        const view = create({ theme, markers, clock: this.host.clock, repaint, close });
        repaint();
        const forget = this.host.onClose(close);
        const height = (): number => Math.max(minHeight, tui.terminal.rows - rowsOfPi - this.widgetRows());
        const onDispose = (): void => {
          forget();
          resolve(undefined);
        };
        return asComponent(view, height, onDispose, (error) => {
          queueMicrotask(close);
          reject(error);
        });
      });
      shown.catch(reject);
    });
  }
}

/** An exception or an over-wide line from a component would crash Pi. */
function asComponent(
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
  return {
    capturesViewportInput: true,
    render: (width) =>
      (safely(() => view.render(width, height())) ?? []).map((line) =>
        isWider(line, width) ? truncateToWidth(line, width, "") : line,
      ),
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
