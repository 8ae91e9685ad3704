import type { TUI } from "@mariozechner/pi-tui";
import { messageOf } from "../../../domain/refusal.ts";
import type { Markers } from "../../../domain/text/markers.ts";
import { oneLine } from "../../../domain/text/plain-text.ts";
import type { Cancel } from "../../../ports/clock.ts";
import type { Host } from "../host.ts";
import type { Occasion, Typing } from "../typing.ts";
import type * as Views from "./all-views.ts";
import { GuardedView } from "./guarded-view.ts";
import type { Opening } from "./key-guard.ts";
import { isKeyPress } from "./keys.ts";
import { asComponent } from "./pi-component.ts";
import type { Screen, View } from "./view.ts";

/** Pi's footer and the space around the editor. */
const rowsOfPi = 4;
const minHeight = 6;
/** Pi 1 passes `blocked` on to terminals that show what a program waits for. */
const waitsForUser = { overlay: false, blocked: { kind: "question", message: "Waiting for you" } };

/** One view, which may give way to the editor and come back several times before it is answered. */
interface Request<Result> {
  readonly markers: Markers;
  create(screen: Screen<Result>): View;
  /** A view that the user had begun to use comes back as they left it. */
  kept?: View;
  close?(result?: Result): void;
}

type Ending<Result> = { readonly result: Result | undefined } | "gave-way";

export function loadViews(): Promise<typeof Views> {
  return import("./all-views.ts");
}

/**
 * Shows views in the editor's place, one at a time: on Pi 0.73 a second dialog orphans the first. A view waits for
 * a pause in the user's typing, and gives way to the editor if the typing goes on.
 */
export class ViewQueue {
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly typing: Typing,
    private readonly widgetRows: () => number,
  ) {}

  open<Result>(
    markers: Markers,
    create: (screen: Screen<Result>, views: typeof Views) => View,
    occasion: Occasion = {},
  ): Promise<Result | undefined> {
    const result = this.last
      .then(loadViews)
      .then((views) => this.showUntilAnswered<Result>({ markers, create: (screen) => create(screen, views) }, occasion))
      .catch((error: unknown) => {
        this.typing.isInView = false;
        if (this.host.isOpen) this.host.context.ui.notify(`The view failed: ${oneLine(messageOf(error))}`, "error");
        return undefined;
      });
    this.last = result;
    return result;
  }

  private async showUntilAnswered<Result>(request: Request<Result>, occasion: Occasion): Promise<Result | undefined> {
    const opening = await this.typing.untilPause(occasion);
    if (!this.host.isOpen) return undefined;
    const ending = await this.show(request, opening);
    return ending === "gave-way" ? this.showUntilAnswered(request, {}) : ending.result;
  }

  private show<Result>(request: Request<Result>, opening: Opening): Promise<Ending<Result>> {
    const { host, typing } = this;
    const { ui } = host.context;
    typing.isInView = true;
    // A promise of our own: on a reload, Pi 1 disposes of a view without settling the one that it returns.
    return new Promise((resolve, reject) => {
      const shown = ui.custom<void>((tui, theme, _keys, remove) => {
        const end = (ending: Ending<Result>): void => {
          resolve(ending);
          remove();
        };
        const close = (result?: Result): void => end({ result });
        const fail = (error: unknown): void => {
          queueMicrotask(close);
          reject(error);
        };
        request.close = close;
        const screen: Screen<Result> = {
          theme,
          markers: request.markers,
          clock: host.clock,
          repaint: () => this.repaint(tui),
          close: (result) => request.close?.(result),
        };
        const view = request.kept ?? request.create(screen);
        const guarded = new GuardedView(view, screen, opening, (key) => component.handleInput?.(key));
        const stopListening = this.routeKeys(
          guarded,
          () => component.focused,
          () => {
            if (guarded.isEngaged) request.kept = view;
            end("gave-way");
          },
        );
        const forget = host.onClose(close);
        const onDispose = (): void => {
          typing.isInView = false;
          stopListening();
          forget();
          this.bringBackTranscript(tui, component.tallest);
          resolve({ result: undefined });
        };
        const height = (): number => Math.max(minHeight, tui.terminal.rows - rowsOfPi - this.widgetRows());
        const component = asComponent(guarded, height, onDispose, fail);
        screen.repaint();
        return component;
      }, waitsForUser);
      shown.catch(reject);
    });
  }

  /** Hears each key before Pi hands it out, so that the editor gets the key for which the view gives way. */
  private routeKeys(view: GuardedView, hasFocus: () => boolean, giveWay: () => void): Cancel {
    const { ui } = this.host.context;
    return ui.onTerminalInput((key) => {
      if (!hasFocus() || !isKeyPress(key)) return undefined;
      const route = view.route(key);
      if (route.to !== "editor") return { consume: route.to === "nowhere" };
      giveWay();
      if (route.typed !== "") ui.pasteToEditor(route.typed);
      this.typing.hear(key);
      return undefined;
    });
  }

  /**
   * Outside Pi 1's full-screen mode, a view pushes the transcript into the terminal's scrollback, and Pi leaves blank
   * rows when the view has gone. Only a full redraw fills them. That writes the whole session, so a small view gets none.
   */
  private bringBackTranscript(tui: TUI & { readonly mode?: string }, viewRows: number): void {
    if (this.host.isOpen && tui.mode !== "fullscreen" && viewRows > tui.terminal.rows / 2) tui.requestRender(true);
  }

  private repaint(tui: TUI): void {
    tui.requestRender();
    this.host.paintSoon(tui);
  }
}
