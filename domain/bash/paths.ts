import { anyText } from "./unknowns.ts";

/** A path of the host as bash spells it: `C:\work` is `/c/work`. */
export function shellPath(path: string): string {
  return /^[a-z]:[\\/]/i.test(path) ? `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll("\\", "/")}` : path;
}

/** The absolute path, worked out from the text alone. It starts with `anyText` if its start is unknown. */
export function resolvePath(folder: string, written: string): string {
  const path = shellPath(written);
  const whole = path.startsWith("/") || path.startsWith(anyText) ? path : `${folder}/${path}`;
  if (!whole.startsWith("/")) return anyText;
  const segments: string[] = [];
  for (const segment of whole.split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `/${segments.join("/")}`;
}

/** Whether the path is below the folder. The folder itself is not. */
export function isBelow(folder: string, path: string): boolean {
  return path !== folder && path.startsWith(folder === "/" ? folder : `${folder}/`);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
