import { expect, test } from "@jest/globals";
import { ManualClock } from "../../adapters/memory/manual-clock.ts";
import { KeyGuard } from "../../adapters/pi/views/key-guard.ts";
import { keys } from "../support/keys.ts";

const { enter, down, tab, escape: esc, backspace } = keys;
const withLetters = { meaningOf: (text) => ({ a: "final", d: "hotkey", 1: "hotkey", 2: "hotkey" })[text] ?? "nothing" };
const withFilter = { meaningOf: (_text, run) => ("build".includes(run) ? "text" : "no-match") };

/** Who got what. A number is a pause in milliseconds. */
function play(view, opening, strokes) {
  const clock = new ManualClock();
  const got = { view: "", editor: "" };
  const guard = new KeyGuard(view, { isExpected: false, hasDraft: false, ...opening }, clock, (key) => {
    got.view += key;
  });
  for (const stroke of [...strokes, 5000]) {
    if (typeof stroke === "number") clock.advance(stroke);
    else if (got.editor) got.editor += stroke;
    else {
      const route = guard.route(stroke);
      if (route.to !== "nowhere") got[route.to] += (route.typed ?? "") + stroke;
    }
  }
  return got;
}

test.each([
  ["Enter", [enter], enter, ""],
  ["a lone letter", [2000, "a"], "a", ""],
  ["a letter pressed again for want of an answer", ["a", 400, "a"], "a", ""],
  ["a sentence that starts with one of its keys", [2000, "a", 200, ..."lso", enter], "", `also${enter}`],
  ["a slow sentence as it opens", ["a", 800, "l"], "", "al"],
  ["a sentence after scrolling", [down, ..."and", enter], down, `and${enter}`],
  ["options switched in a row", [2000, "1", 100, "2", enter], `12${enter}`, ""],
  ["a number typed as it opens", ["1", 100, "2", enter], "", `12${enter}`],
  ["a letter and Enter", ["a", enter], "", `a${enter}`],
  ["a letter taken back", ["a", backspace], "", `a${backspace}`],
  ["a letter and Esc", ["a", esc], esc, ""],
  ["a letter and an arrow", ["d", down], `d${down}`, ""],
  ["another script", ["好", enter], "", `好${enter}`],
  ["a paste", ["\x1b[200~a b\x1b[201~"], "", "\x1b[200~a b\x1b[201~"],
  ["an Enter that is held down", ["\x1b[13;1:2u"], "", ""],
])("over an empty editor: %s", (_what, strokes, view, editor) => {
  expect(play(withLetters, {}, strokes)).toEqual({ view, editor });
});

test.each([
  ["Enter as it opens", [900, enter], "", enter],
  ["Enter, however late", [60_000, enter], "", enter],
  ["Tab, and then Enter", [tab, enter], enter, ""],
  ["an arrow once it was seen, and then Enter", [1000, down, enter], `${down}${enter}`, ""],
  ["one of its letters, however late", [60_000, "a"], "", "a"],
  ["Backspace", [60_000, backspace], "", backspace],
  ["Tab, and then its letter", [tab, "a"], "a", ""],
  ["Esc", [esc], esc, ""],
])("over a draft: %s", (_what, strokes, view, editor) => {
  expect(play(withLetters, { hasDraft: true }, strokes)).toEqual({ view, editor });
});

test("text that no option has goes to the editor whole, unless the user asked for the list", () => {
  expect(play(withFilter, {}, [..."but no", enter]).editor).toBe(`but no${enter}`);
  expect(play(withFilter, {}, [..."bui", enter])).toEqual({ view: `bui${enter}`, editor: "" });
  expect(play(withFilter, { isExpected: true, hasDraft: true }, [..."but"])).toEqual({ view: "but", editor: "" });
});
