import { KeyGuard, type Opening, type Route } from "./key-guard.ts";
import { cut, type Screen, type View } from "./view.ts";

/** A view behind its guard. Over a draft it says where typing goes, since the view's own letters do not work yet. */
export class GuardedView implements View {
  private readonly guard: KeyGuard;

  constructor(
    private readonly view: View,
    private readonly screen: Screen<never>,
    opening: Opening,
    deliver: (key: string) => void,
  ) {
    this.guard = new KeyGuard(view, opening, screen.clock, (key) => {
      deliver(key);
      screen.repaint();
    });
  }

  get isEngaged(): boolean {
    return this.guard.isEngaged;
  }

  route(key: string): Route {
    const { protectsDraft } = this.guard;
    const route = this.guard.route(key);
    if (protectsDraft && this.isEngaged) this.screen.repaint();
    return route;
  }

  render(width: number, height: number): readonly string[] {
    if (!this.guard.protectsDraft) return this.view.render(width, height);
    const { theme, markers } = this.screen;
    const notice =
      width < 74
        ? " tab to answer here"
        : ` Typing goes on with your draft, and Enter sends it ${markers.separator} tab to answer here`;
    return [...this.view.render(width, height - 1), theme.fg("warning", cut(notice, width, markers))];
  }

  onKey(key: string): void {
    this.view.onKey(key);
  }

  onWheel(distance: number): void {
    this.view.onWheel(distance);
  }

  /** Absent if the view takes no clicks, so that Pi keeps them for selecting text. */
  get onClick(): View["onClick"] {
    const { view, guard } = this;
    return (
      view.onClick &&
      ((column, row) => {
        guard.isEngaged = true;
        view.onClick?.(column, row);
      })
    );
  }

  dispose(): void {
    this.guard.dispose();
    this.view.dispose?.();
  }
}
