import {
  type Arguments,
  type Call,
  digits,
  isListed,
  noOptions,
  type Objection,
  type Table,
  type Usage,
} from "../program.ts";
import { anyText, quoted } from "../unknowns.ts";
import { hasOption, judgeProgram, notReadOnly, valuesOf } from "../usage.ts";

const tarUsage: Usage = {
  flags: `-t -x -c -d -O -v -z -j -J -Z -a --list --extract --get --create --diff --compare --to-stdout --verbose --gzip
    --gunzip --bzip2 --xz --zstd --wildcards --no-anchored --full-time --numeric-owner --totals --exclude-vcs`,
  valued: "-f -C --file --directory --exclude --strip-components",
  abbreviates: true,
  optionsFirstOnMac: true,
  check: (parsed, { name }) => {
    const archives = valuesOf(parsed, "-f --file");
    // `host:file` makes tar start a remote shell.
    const remote = archives.find((file) => file.includes(":") || file.includes(anyText));
    if (remote !== undefined) return notReadOnly(name, "-f", remote);
    const extracts = hasOption(parsed, "-x --extract --get") && !hasOption(parsed, "-O --to-stdout");
    const creates = hasOption(parsed, "-c --create") && archives.join() !== "-";
    return extracts || creates ? `${quoted(name)} writes files unless it lists (-t) or prints (-xO)` : undefined;
  },
};

/** In the old style, as in `tar tf a.tar`, the first word is options. Its values follow in order. */
function tar(call: Call): Objection {
  const [first = "", ...rest] = call.args;
  if (first.startsWith("-")) return judgeProgram(tarUsage, call);
  const options = [...first].flatMap((letter) =>
    "fC".includes(letter) ? [`-${letter}`, rest.shift() ?? ""] : `-${letter}`,
  );
  return first.includes("-")
    ? notReadOnly(call.name, first)
    : judgeProgram(tarUsage, { ...call, args: [...options, ...rest] });
}

const inspecting = "-l -t --list --test";

function printsOnly(parsed: Arguments, { name }: Call): Objection {
  if (parsed.operands.length === 0 || hasOption(parsed, "-c --stdout --to-stdout")) return undefined;
  // To xz, zstd and pigz the last mode counts, so `-t -d` decompresses.
  const mode = parsed.options.findLast((option) => isListed(option.name, `${inspecting} -d --decompress --uncompress`));
  if (isListed(mode?.name ?? "", inspecting)) return undefined;
  return `${quoted(name)} writes files unless it has -c, or -l or -t with no -d after it`;
}

const compressorFlags = `-c -d -l -t -k -f -n -q -v ${digits} --stdout --to-stdout --decompress
  --uncompress --list --test --keep --force --quiet --verbose --best --fast`;

export const archivers: Table = {
  "zcat gzcat bzcat xzcat zipinfo": "reads",
  "zgrep zegrep zfgrep bzgrep xzgrep zipgrep zdiff zcmp": "reads",
  "zstdcat lz4cat": { flags: "-q -f" },
  "tar gtar bsdtar": tar,
  "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd": {
    flags: compressorFlags,
    abbreviates: true,
    optionsFirstOnMac: true,
    check: printsOnly,
  },
  // A dash inside a bundle negates what follows, and options after the archive are read as members.
  unzip: { flags: "-l -p -c -t -v -z -Z -1 -q -C -a", needs: "-l -p -t -v -c -z -Z", optionsFirst: true },
  "7z 7za 7zz": { subcommands: { "l t": { unbundled: true, flags: "-slt -ba" } } },
  zip: ({ args }) => (args.length === 2 && args[0] === "-sf" ? undefined : notReadOnly("zip")),
  jar: ({ args: [mode = "", ...rest] }) =>
    /^-?tv?fv?$/.test(mode) && rest.length === 1 ? undefined : notReadOnly("jar", mode),
  ar: { subcommands: { "t tv p": noOptions } },
};
