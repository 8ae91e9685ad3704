const unicode = {
  cursor: "►",
  autoRun: "⚡",
  unchosen: "·",
  partial: "◐",
  note: "✎",
  chain: "⛓",
  arrow: "→",
  rule: "─",
  separator: "•",
  ellipsis: "…",
  enter: "⏎",
  upDown: "↑↓",
  left: "←",
  right: "→",
  pending: "○",
  running: "▶",
  completed: "✓",
  failed: "✗",
  aborted: "⊘",
  skipped: "–",
};

export type Markers = Readonly<typeof unicode>;

const ascii: Markers = {
  cursor: ">",
  autoRun: "!",
  unchosen: ".",
  partial: "~",
  note: "*",
  chain: "=",
  arrow: "->",
  rule: "-",
  separator: "|",
  ellipsis: "...",
  enter: "enter",
  upDown: "up/down",
  left: "left",
  right: "right",
  pending: "o",
  running: ">",
  completed: "+",
  failed: "x",
  aborted: "/",
  skipped: "-",
};

export const markerSets: Readonly<Record<"unicode" | "ascii", Markers>> = { unicode, ascii };
