import type { ArithmeticExpression } from "unbash";
import { type Expandable, type Inquiry, unsupported } from "./inquiry.ts";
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
      for (const value of valuesBehind(text, inquiry)) texts.add(value);
      return "";
    });
  }
}

/** The values of the variables in an expression. If it assigns at all, any of them may become a number. */
function valuesBehind(expression: string, inquiry: Inquiry): string[] {
  const assigns = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/.test(expression);
  return (expression.match(/[A-Za-z_]\w*/g) ?? []).flatMap((name) => {
    if (assigns) inquiry.assign(name, [someNumber]);
    return inquiry.variables.assignedValues(name) ?? [];
  });
}

export function calculateWord(word: Expandable, inquiry: Inquiry): void {
  for (const text of inquiry.textsOf(word)) calculate(text, inquiry);
}

export function judgeArithmetic(root: ArithmeticExpression | undefined, inquiry: Inquiry): void {
  const pending = root === undefined ? [] : [root];
  for (const node of pending) {
    switch (node.type) {
      case "ArithmeticBinary":
        if (/^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)) assignNumber(node.left, inquiry);
        pending.push(node.left, node.right);
        break;
      case "ArithmeticUnary":
        if (node.operator === "++" || node.operator === "--") assignNumber(node.operand, inquiry);
        pending.push(node.operand);
        break;
      case "ArithmeticTernary":
        pending.push(node.test, node.consequent, node.alternate);
        break;
      case "ArithmeticGroup":
        pending.push(node.expression);
        break;
      case "ArithmeticCommandExpansion":
        calculate(inquiry.judgeScript(node.script, anyText), inquiry);
        break;
      case "ArithmeticWord":
        // The parser gives a lone `$name` no parts.
        calculateWord({ parts: node.parts, value: node.value.replace(/\$(?=[A-Za-z_])|\$[#?]/g, " ") }, inquiry);
        break;
      default:
        inquiry.object(unsupported((node as ArithmeticExpression).type));
    }
  }
}

function assignNumber(target: ArithmeticExpression, inquiry: Inquiry): void {
  inquiry.assign(target.type === "ArithmeticWord" ? target.value.replace(/\[.*/s, "") : "", [someNumber]);
}
