/** What we put after the title of a step that has no box. */
export const doneMark = " ✅";

const tick = "[✅✓✔☑]\\uFE0F?";
const done = "(?:done|completed?|finished|erledigt|terminé|completado|concluído|готово|已?完成|完了|완료)";
const remark = "(?: ?\\([^()]{0,60}\\)| [\\d/-]{8,10})?";
const leading = new RegExp(`^([*_]{0,2})(?:${tick}|\\[${done}\\]) ?`, "iu");
const trailing = new RegExp(
  `(?:(?: [—–-])? ?[(\\[]?${tick}(?: ?\\*{0,2}${done})?[)\\]]?${remark}| ?[(\\[（](?:${done}|x)[)\\]）](?: ?${tick})?| [—–-] ${done}(?: ?${tick})?)([*_]{0,2})$`,
  "iu",
);
/** No mark is longer, and searching only the end of a title keeps long lines cheap. */
const maxMarkLength = 100;

export function withoutTrailingMark(title: string): string {
  const text = title.endsWith(doneMark) ? title.slice(0, -doneMark.length) : title;
  const end = text.slice(-maxMarkLength);
  const bare = end.replace(trailing, (mark, emphasis: string) => (mark.slice(0, -2).includes("**") ? "" : emphasis));
  return text.slice(0, text.length - end.length) + bare;
}

export function withoutLeadingMark(title: string): string {
  return title.replace(leading, "$1");
}

/** A picture before a title that says nothing of its progress. Among such titles, ✅ is a picture too. */
export function isDecorated(title: string): boolean {
  return /^[*_]{0,2}(?![✅✔☑⬜⏳🔄🚧❌⏸🔲🟡🔴🟢⚪🔜⚠])\p{Extended_Pictographic}/u.test(title);
}
