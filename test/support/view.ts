import { stripVTControlCharacters } from "node:util";
import { initTheme } from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER } from "@mariozechner/pi-tui";
import { ManualClock } from "../../adapters/memory/manual-clock.ts";
import { markerSets } from "../../domain/text/markers.ts";

// Markdown is drawn in Pi's own theme.
initTheme("dark");

const styled = (_colour: string, text: string) => `\x1b[36m${text}\x1b[39m`;
const theme = { fg: styled, bg: styled, bold: (text: string) => text };

/** A view outside Pi, repainted after each key as Pi would. */
export function mount(create, markers = markerSets.unicode) {
  const clock = new ManualClock();
  let result: unknown;
  let isOpen = true;
  const close = (value) => {
    result = value;
    isOpen = false;
  };
  const view = create({ theme, markers, clock, repaint() {}, close });
  const text = (width = 100, height = 30) =>
    stripVTControlCharacters(view.render(width, height).join("\n").replace(CURSOR_MARKER, "")).replace(/ +$/gm, "");
  text();
  return {
    view,
    clock,
    text,
    result: () => result,
    isOpen: () => isOpen,
    press(...pressed: string[]) {
      for (const key of pressed) {
        view.onKey(key);
        text();
      }
    },
  };
}
