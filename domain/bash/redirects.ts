import type { Redirect, Redirection } from "unbash";
import { type Inquiry, unsupported } from "./inquiry.ts";
import { isListed, type Objection } from "./program.ts";
import { anyText, blur, quoted, repeated } from "./unknowns.ts";
import { pipePath, textsOf } from "./words.ts";

/** How a command's redirects change what it reads and prints. */
export interface Streams {
  readonly input: string;
  readonly document?: string | undefined;
  readonly printsErrors?: boolean;
}

export function isSink(path: string): boolean {
  return path === pipePath || isListed(path, "/dev/null /dev/stdout /dev/stderr /dev/fd/1 /dev/fd/2");
}

export function judgeRedirects(redirects: readonly Redirection[], input: string, inquiry: Inquiry): Streams {
  let streams: Streams = { input };
  for (const redirect of redirects) {
    const descriptor = descriptorOf(redirect, inquiry);
    const source = redirect.type === "Redirect" ? judgeFile(redirect, inquiry) : judgeDocument(redirect, inquiry);
    if (descriptor === 0) streams = { ...streams, input: source.input, document: source.document };
    if (descriptor > 1 && source.printsErrors) streams = { ...streams, printsErrors: true };
  }
  return streams;
}

function descriptorOf({ descriptor, operator }: Redirection, inquiry: Inquiry): number {
  const reads = operator.startsWith("<");
  const implied = reads ? 0 : 1;
  const number = descriptor?.type === "FileDescriptor" ? descriptor.value : implied;
  // With a file open as descriptor 1, 2 or 63, a path that counts as a sink would write to that file.
  if (descriptor?.type === "FileDescriptorVariable" || number > 9 || (reads && (number === 1 || number === 2))) {
    inquiry.object(unsupported("a redirect of an unusual descriptor"));
  }
  return number;
}

function judgeFile(redirect: Redirect, inquiry: Inquiry): Streams {
  const { text = "", value = "", parts } = redirect.target ?? {};
  const [onlyPart] = parts?.length === 1 ? parts : [];
  if (onlyPart?.type === "ProcessSubstitution" && redirect.operator === "<") {
    return { input: inquiry.judgeScript(onlyPart.script, anyText) };
  }
  for (const target of textsOf({ value, parts }, inquiry)) inquiry.object(judgeTarget(redirect, target, text));
  return { input: anyText, printsErrors: value !== "/dev/null" };
}

function judgeDocument(redirect: Exclude<Redirection, Redirect>, inquiry: Inquiry): Streams {
  const texts = documentTexts(redirect, inquiry);
  const lines = texts.flatMap((text) => text.split("\n"));
  return { input: repeated(blur(lines)), document: texts.length === 1 ? texts[0] : undefined };
}

function documentTexts(redirect: Exclude<Redirection, Redirect>, inquiry: Inquiry): string[] {
  if (redirect.type === "HereString") return redirect.target ? textsOf(redirect.target, inquiry) : [anyText];
  const { body, delimiter, operator } = redirect;
  const texts = textsOf({ value: body.text, parts: body.parts }, inquiry);
  // The parser leaves in the backslashes and tabs that bash takes out.
  const isVerbatim =
    (delimiter?.quoted || !body.text.includes("\\")) && !(operator === "<<-" && /^\t/m.test(body.text));
  return isVerbatim ? texts : [anyText];
}

function judgeTarget({ operator }: Redirect, target: string, written: string): Objection {
  if (operator === "<") return /^\/dev\/(tcp|udp)\//.test(target) ? `${quoted(written)} opens a connection` : undefined;
  if (operator === "<&" && /^[\d-]$/.test(target)) return undefined;
  if (operator === ">&" && /^[12-]$/.test(target)) return undefined;
  return isSink(target) ? undefined : `the redirect ${quoted(operator, written)} writes to a file`;
}
