import type { Arguments } from "../program.ts";
import { anyText, someNames, someNumber } from "../unknowns.ts";
import { hasOption } from "../usage.ts";
import { type Output, type Run, using } from "./output.ts";

export const grepOutput: Output = using(
  {
    flags: `-l -c -n -q -r -R -H -i -v -w -x -s -E -F -P -I -S -0 -Z --null --files --files-with-matches --count
        --files-without-match --line-number --hidden --no-ignore`,
    valued: "-e -m -g -t -T --glob --type --include --exclude --exclude-dir",
  },
  searchOutput,
);

function searchOutput(parsed: Arguments, { name, input }: Run): string {
  // To ripgrep, `-r` replaces the match.
  if (name === "rg" && hasOption(parsed, "-r")) return anyText;
  if (hasOption(parsed, "-l --files --files-with-matches --files-without-match")) return someNames;
  const files = parsed.operands.slice(hasOption(parsed, "-e") ? 0 : 1);
  const recurses = hasOption(parsed, "-r -R -H") || (name === "rg" && !/\w\.\w+$/.test(files[0] ?? ""));
  const file = recurses || files.length > 1 ? `${someNames}:` : "";
  if (hasOption(parsed, "-c --count")) return file + someNumber;
  if (hasOption(parsed, "-n --line-number")) return `${file}${someNumber}:${anyText}`;
  if (hasOption(parsed, "-q")) return "";
  return files.length === 0 && !hasOption(parsed, "-r -R -H") && name !== "rg" ? input : file + anyText;
}
