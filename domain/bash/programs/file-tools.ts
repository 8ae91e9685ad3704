import type { Table } from "../program.ts";
import { isSink } from "../redirects.ts";
import { quoted } from "../unknowns.ts";
import { notReadOnly } from "../usage.ts";
import { awk } from "./awk.ts";
import { fd, find } from "./find.ts";
import { sed } from "./sed.ts";

/** Programs that list, search, print and compare files. A `g` in front is Homebrew's name for the GNU one. */
export const fileTools: Table = {
  "ls gls dir vdir eza exa lsd stat gstat du df dust duf lsattr getfacl namei pathchk mdls mdfind": "reads",
  // Also the name of a disk usage browser, which has options that write.
  gdu: {
    flags: "-a -b -c -h -k -m -s -x --apparent-size --summarize --si",
    valued: "--max-depth --exclude",
    attached: "-d",
  },
  "basename dirname realpath grealpath readlink greadlink": "reads",
  "cat gcat tac gtac head ghead tail gtail nl od hexdump hd strings rev wc gwc": "reads",
  "grep ggrep egrep fgrep look diff gdiff cmp comm": "reads",
  "cut gcut paste join tr gtr column col colrm expand unexpand fold fmt pr tsort numfmt jq gojq envsubst": "reads",
  "seq expr factor bc cal ncal yes base32 basenc": "reads",
  "cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum": "reads",
  "find gfind": find,
  "fd fdfind": fd,
  "sed gsed": sed,
  "awk gawk mawk nawk": awk,
  rg: {
    blocked: "--pre --hostname-bin",
    valued: `-e -f -g -t -T -A -B -C -E -m -M -r -j -d --regexp --file --glob --iglob --type --type-not --type-add
      --replace --max-count --max-depth --context --after-context --before-context --context-separator --pre-glob
      --field-match-separator --field-context-separator --ignore-file --path-separator`,
  },
  ag: { blocked: "--pager" },
  ack: { blocked: "--pager --output --ackrc" },
  "sort gsort": {
    blocked: "-o --output --compress-program",
    valued: "-k -t -S -T --key --field-separator --buffer-size --temporary-directory --random-source --files0-from",
  },
  "uniq guniq": {
    blocked: "",
    valued: "-f -s -w --skip-fields --skip-chars --check-chars",
    maxOperands: 1,
    optionsFirstOnMac: true,
  },
  "shuf gshuf": { blocked: "-o --output", valued: "-n -i --head-count --input-range --random-source" },
  base64: { blocked: "-o --output", valued: "-w -b", maxOperands: 1 },
  iconv: { blocked: "-o --output", valued: "-f -t" },
  sdiff: { blocked: "-o --output --diff-program", valued: "-w -I" },
  diff3: { blocked: "--diff-program" },
  // Its options take their values from later words even in a bundle, so none is listed as valued.
  tree: { blocked: "-o -R" },
  file: { blocked: "-C --compile", valued: "-m -e -f -F -P" },
  xxd: {
    blocked: "",
    unbundled: true,
    optionsFirst: true,
    valued: "-c -cols -g -groupsize -l -len -n -name -o -s -seek -R",
    check: ({ operands: [, output = "-"] }) => (output === "-" ? undefined : `\`xxd\` writes to ${quoted(output)}`),
  },
  "less more zless zmore": {
    flags: "-F -R -r -S -N -n -X -E -e -i -I -s -f -M -m -K",
    check: ({ operands }, { name }) =>
      operands.some((word) => /^\+(?!\d*G?$)/.test(word)) ? notReadOnly(name, "+") : undefined,
  },
  "bat batcat": {
    blocked: "--pager --generate-config-file",
    valued: "-l -r -H -m --language --line-range",
    check: ({ operands }, { name }) => (operands[0] === "cache" ? notReadOnly(name, "cache") : undefined),
  },
  tee: {
    flags: "-a -i -p --append",
    optionsFirstOnMac: true,
    check: ({ operands }) => {
      const file = operands.find((operand) => !isSink(operand));
      return file === undefined ? undefined : `${quoted("tee", file)} writes to a file`;
    },
  },
  dd: ({ args }) => {
    const other = args.find((arg) => !/^(if|bs|ibs|obs|count|skip|status|conv|iflag)=|^of=\/dev\/null$/.test(arg));
    return other === undefined ? undefined : notReadOnly("dd", other);
  },
  patch: { flags: "--dry-run -R -s -N -f -t -u --verbose", valued: "-p -i -d", needs: "--dry-run", maxOperands: 2 },
  yq: {
    flags: `-r -e -n -N -P -C -M -c -y -Y -j -S --raw-output --exit-status --null-input --no-doc --prettyPrint
      --no-colors --unwrapScalar --yaml-output --compact-output`,
    valued: "-o -p -I --output-format --input-format --indent",
    check: ({ operands }) => (operands.some((word) => /\bsystem\b/.test(word)) ? notReadOnly("yq system") : undefined),
  },
  xmllint: { unbundled: true, flags: "--format --noout --noblanks --nonet --html --valid", valued: "--xpath --schema" },
  plutil: { unbundled: true, flags: "-p -lint", needs: "-p -lint" },
  cloc: {
    flags: "--by-file --by-file-by-lang --quiet --json --yaml --csv --md --git --hide-rate",
    valued: "--exclude-dir --exclude-ext --exclude-lang --include-lang --include-ext --vcs",
    check: ({ options }) =>
      options.some(({ name, value }) => name === "--vcs" && value !== "git") ? notReadOnly("cloc --vcs") : undefined,
  },
  "tokei ldd": "reads",
  scc: { blocked: "-o --output --format-multi --report", valued: "-f --format" },
  "nm objdump readelf size otool c++filt": { blocked: "--plugin" },
  "locate plocate mlocate": "reads",
};
