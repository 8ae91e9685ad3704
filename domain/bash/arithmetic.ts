import type { Inquiry } from "./inquiry.ts";
import { anyText, quoted, someNumber } from "./unknowns.ts";

/**
 * Bash evaluates a variable in arithmetic as an expression of its own, and runs the substitutions in a subscript
 * there. So the text, and every value that it leads to, must be free of them.
 */
export function calculate(expression: string, inquiry: Inquiry): void {
  const texts = new Set([expression]);
  for (const text of texts) {
    inquiry.descend(text.length, () => {
      if (text.includes(anyText) || /[$`]/.test(text)) {
        inquiry.object(`arithmetic on ${quoted(expression)} could run a command, as it is not known to be a number`);
      }
      const assigns = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/.test(text);
      for (const name of text.match(/[A-Za-z_]\w*/g) ?? []) {
        if (assigns) inquiry.assign(name, [someNumber]);
        for (const value of inquiry.variables.assignedValues(name) ?? []) texts.add(value);
      }
      return "";
    });
  }
}
