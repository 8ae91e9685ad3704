const controlPictures = 0x2400;

/** Keeps line breaks and tabs, and turns every other control character into a visible stand-in, such as ␛. */
export function plainText(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(controlPictures + code) : "\uFFFD";
  });
}

export function oneLine(text: string): string {
  return plainText(text).replace(/[\n\t\u2028\u2029]+/g, " ");
}

/** The form in which names are compared: blind to letter case, character width and spacing. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A test for text that holds every word of the query, in any order. */
export function matcherFor(query: string): (text: string) => boolean {
  const words = fold(query).split(" ");
  return (text) => {
    const folded = fold(text);
    return words.every((word) => folded.includes(word));
  };
}

/** The start of a text, on one line. */
export function excerpt(text: string, length: number): string {
  const characters = [...oneLine(text.trim().slice(0, 2 * length + 1))];
  return characters.length > length ? `${characters.slice(0, length - 3).join("")}...` : characters.join("");
}

/** The first word, in lower case, and the text after it. */
export function splitCommand(typed: string): [word: string, rest: string] {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(typed.trim()) ?? [];
  return [word.toLowerCase(), rest];
}

/** Ends the text with a full stop, unless it has an end of its own. */
export function sentence(text: string): string {
  return /[.?!。？！]$/.test(text) ? text : `${text}.`;
}

/** For a reason that goes into the middle of a sentence. */
export function withoutFullStop(text: string): string {
  return text.replace(/\.$/, "");
}
