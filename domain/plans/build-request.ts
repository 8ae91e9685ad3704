import { type Refusal, refuse } from "../refusal.ts";

export interface BuildRequest {
  readonly how?: "auto" | "manual" | "fresh";
  readonly check?: string;
}

export function parseBuildRequest(typed: string): BuildRequest | Refusal {
  const usage = refuse('Use /planit:build [auto|manual|fresh] [--check "<command>"].');
  const [, before = "", given] = /^(.*?)(?:(?<=^|\s)--check(?:=|\s+|$)(.*))?$/s.exec(typed.trim()) ?? [];
  // Quotes around the whole command are ours. Any others are the shell's.
  const [, double, single, after = ""] =
    /^(?:["“]((?:[^"”\\]|\\.)*)["”]|'([^']*)')(?:\s+(auto|manual|fresh))?$/is.exec(given ?? "") ?? [];
  const check = double?.replaceAll('\\"', '"') ?? single ?? given;
  if (check?.trim() === "") return refuse(`--check needs a command. ${usage.reason}`);
  if (check !== undefined && check === given && /^["'“]/.test(check)) {
    return refuse(
      `The quotes after --check do not enclose the whole command. Write a quote inside it as \\". ${usage.reason}`,
    );
  }
  const how = `${before} ${after}`.trim().toLowerCase();
  if (how === "") return { check };
  return how === "auto" || how === "manual" || how === "fresh" ? { how, check } : usage;
}
