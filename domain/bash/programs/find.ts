import { type Call, isListed, type Objection, type Usage } from "../program.ts";
import { mayHideOption, someName } from "../unknowns.ts";
import { hiddenOption, judgeProgram, notReadOnly } from "../usage.ts";

const findFlags = `-H -L -P -E -X -d -s -x -O1 -O2 -O3 -- -a -and -o -or -not -true -false -print -print0 -ls -prune
  -quit -depth -daystart -follow -mount -xdev -noleaf -empty -readable -writable -executable -nouser -nogroup -warn
  -nowarn -ignore_readdir_race -acl -xattr`;

const findValued = `-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type
  -xtype -maxdepth -mindepth -size -perm -user -group -uid -gid -links -inum -samefile -fstype -newer -anewer -cnewer
  -newermt -newerat -newerct -newerBt -newermm -mtime -atime -ctime -Btime -mmin -amin -cmin -Bmin -used -printf -flags
  -files0-from`;

/** Runs a command once for each name, or once with many in place of the last placeholder. */
function runOnNames(call: Call, words: readonly string[], placeholder: RegExp, inBatch: boolean): void {
  const filled = words.map((word) => word.replace(placeholder, someName));
  call.run(inBatch ? filled.flatMap((word, at) => (word === words[at] ? word : [word, word])) : filled);
}

export function find(call: Call): Objection {
  const words = call.args.values();
  for (const word of words) {
    const objection = judgeFindWord(word, words, call);
    if (objection !== undefined) return objection;
  }
  return undefined;
}

/** Takes the words that belong to this one from `rest`. */
function judgeFindWord(word: string, rest: IterableIterator<string>, call: Call): Objection {
  if (word === "-exec" || word === "-execdir") return judgeExec(rest, call);
  if (mayHideOption(word)) return hiddenOption(call.name);
  if (isListed(word, findValued)) rest.next();
  else if (word.startsWith("-") && !isListed(word, findFlags)) return notReadOnly(call.name, word);
  return undefined;
}

function judgeExec(rest: Iterable<string>, call: Call): Objection {
  const words: string[] = [];
  let inBatch = false;
  for (const word of rest) {
    inBatch = word === "+" && words.at(-1) === "{}";
    if (inBatch || word === ";") break;
    words.push(word);
  }
  // An unknown word could be the `;` that hands the rest back to find.
  const unknownAt = words.findIndex(mayHideOption);
  if (unknownAt >= 0 && words.slice(unknownAt + 1).some(mayBeOption)) return hiddenOption(call.name);
  runOnNames(call, words, /\{\}/g, inBatch);
  return undefined;
}

function mayBeOption(word: string): boolean {
  return word.startsWith("-") || mayHideOption(word);
}

const fdSearch: Usage = {
  blocked: "-x -X --exec --exec-batch",
  valued: "-e -t -d -E -S -o -c -j --extension --type --max-depth --exclude --size --and --search-path",
};

export function fd(call: Call): Objection {
  const start = call.args.findIndex((word) => /^(-[HIuisgFaLp]*[xX]|--exec|--exec-batch)$/.test(word));
  if (start < 0) return judgeProgram(fdSearch, call);
  const words = call.args.slice(start + 1);
  if (words.at(-1) === ";") words.pop();
  // After a `;` come more of fd's own arguments, and a separator of its choosing would end up in the names.
  if (words.includes(";") || call.args.some((word) => word.startsWith("--path-sep"))) {
    return notReadOnly(call.name, ";");
  }
  if (words.slice(0, -1).some(mayHideOption)) return hiddenOption(call.name);
  const placeholder = /\{(\/|\/\/|\.|\/\.)?\}/g;
  if (!words.some((word) => word.search(placeholder) >= 0)) words.push("{}");
  runOnNames(call, words, placeholder, /(X|batch)$/.test(call.args[start] ?? ""));
  return judgeProgram(fdSearch, { ...call, args: call.args.slice(0, start) });
}
