import { matchesKey } from "@mariozechner/pi-tui";
import type { Line } from "../../domain/text/line.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { Offer } from "../../ports/ui.ts";
import type { Editor } from "./editor.ts";
import type { Typing } from "./typing.ts";
import type { Widgets } from "./widgets.ts";

const name = "cadence-offer";
const maxRows = 3;

/** A widget, not a view, so that the editor keeps the focus and every keystroke that is not for the offer. */
export function showOffer(offer: Offer, editor: Editor, typing: Typing, widgets: Widgets, clock: Clock): Cancel {
  const { title, options } = offer;
  let { deadline } = offer;
  let cursor = 0;
  let isShown = false;
  let cancelTick: Cancel | undefined;

  const draw = (): void => {
    cancelTick?.();
    isShown = true;
    const leftMs = deadline === undefined ? undefined : Math.max(1, deadline - clock.now());
    if (leftMs) cancelTick = clock.after(leftMs % 1000 || 1000, draw);
    const position = options.length > maxRows ? ` (${cursor + 1}/${options.length})` : "";
    const state = leftMs ? `: the first runs in ${Math.ceil(leftMs / 1000)}s` : position;
    const rows = options.map(
      (text, index): Line =>
        index === cursor ? { text: `► ${text}`, tone: "accent" } : { text: `  ${text}`, tone: "muted" },
    );
    const top = Math.max(0, cursor - maxRows + 1);
    widgets.set(name, [
      { text: `${title}${state} • ↑↓ choose • ⏎ run • esc dismiss`, tone: "warning" },
      ...rows.slice(top, top + maxRows),
    ]);
  };
  const stopListening = editor.onKey((key) => {
    const isEnter = matchesKey(key, "enter");
    const isListening = isShown && typing.draft === "" && !typing.isRepeatedEnter;
    // An Enter that is neither for the offer nor sends a draft leaves the offer open.
    if (isEnter && !isListening && typing.draft === "") return false;
    const step = isListening ? Number(matchesKey(key, "down")) - Number(matchesKey(key, "up")) : 0;
    if (step === 0) {
      stopListening();
      const runs = isEnter && isListening;
      offer.onChoice(runs ? cursor : undefined);
      return runs || matchesKey(key, "escape");
    }
    cursor = (cursor + step + options.length) % options.length;
    deadline = undefined;
    offer.onEngaged();
    draw();
    return true;
  });
  cancelTick = clock.after(typing.msUntilEnterIsNew, draw);
  return () => {
    cancelTick?.();
    stopListening();
    widgets.set(name, undefined);
  };
}
