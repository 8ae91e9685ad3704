import { describe, expect, it } from "@jest/globals";
import fc from "fast-check";
import { judgeCommand } from "../../domain/bash/judge-command.ts";

const isAllowed = (command: string, ...allowedCommands: string[]): boolean =>
  judgeCommand(command, { allowedCommands }).allowed;

describe("a refusal", () => {
  it.each([
    ["ls && rm -rf dist", "`rm`"],
    ["ls > out.txt", "`> out.txt`"],
    ["sed -ni 1p a", "`sed -i`"],
    ["sed -n '1w out' a", "`w out`"],
    ["sort --out=b a", "`sort --out`"],
    ["git stash drop", "`git stash drop`"],
    ["git branch topic", "`git branch topic`"],
    ["LD_PRELOAD=x.so ls", "`LD_PRELOAD`"],
    ["cat list | xargs sed -n 1p", "put `--` or `./` before it"],
    ["echo 'open", "not valid bash"],
  ])("of %s names %s and what still works", (command, part) => {
    const { allowed, reason } = judgeCommand(command);
    expect(allowed).toBe(false);
    expect(reason).toContain(part);
    expect(reason).toContain("still work");
  });

  it("stays short for a long command", () => {
    expect(judgeCommand(`${"x".repeat(5000)} a`).reason?.length).toBeLessThan(400);
  });
});

describe("a word that is only known at run time", () => {
  it.each([
    ['sed -n 1p "$(cat list)"', 'sed -n 1p -- "$(cat list)"'],
    ['find "$(cat list)"', 'find "./$(cat list)"'],
    ['rg "$pattern" src', 'rg -e "$pattern" src'],
    ["git log --author=$who", 'git log --author="$who"'],
    ["cat list | xargs file", "git ls-files | xargs file"],
    ["ls | xargs uniq", "ls | xargs -n1 uniq"],
    ['for f in */*; do sed "s/^/$f/" a; done', 'for f in */*; do sed "s|^|$f|" a; done'],
    ["true || c=ls; $c rm a", "c=ls; $c rm a"],
    ["echo $(($(cat count) + 1))", "echo $(($(wc -l < count) + 1))"],
  ])("blocks %s and allows %s", (unproven, proven) => {
    expect([isAllowed(unproven), isAllowed(proven)]).toEqual([false, true]);
  });
});

// The fixtures cannot check these by execution: they need macOS, a network or a service.
describe("other systems' programs", () => {
  it.each([
    ["stat -f %z a", "sed -i '' 1d a"],
    ["gsed -n 1p a", "sed -I .bak 1d a"],
    ["find -E . -regex '.*'", "gfind . -delete"],
    ["base64 -D -i a", "base64 -i a -o b"],
    ["date -v-1d +%F", "date 0101000024"],
    ["defaults read a", "defaults write a b c"],
    ["plutil -p a.plist", "plutil -convert json a.plist"],
    ["sysctl -n hw.ncpu", "sysctl a.b=1"],
    ["brew list --versions", "brew install jq"],
    ["gh pr view 3 --json title", "gh pr merge 3"],
    ["gh api --help", "docker run alpine --help"],
    ["docker buildx ls", "docker buildx build ."],
    ["tofu output -raw name", "tofu state rm a"],
    ["gradle --version", "gradle build"],
    ["sqlite3 'file:a.db?mode=ro' 'SELECT 1'", "sqlite3 'file:a.db?mode=rwc' 'SELECT 1'"],
    ["zsh -lc 'wc -l a | sort'", "zsh -lc 'wc -l a > b'"],
    ["zsh -c \"rg 'path (.*)' src\"", "zsh -c 'ls *(e:\"rm a\":)'"],
    ["zsh -c 'ls src/path'", "zsh -c 'path=bin; ls'"],
    ["zsh -c 'echo \"a b\"'", "zsh -c 'echo \"$~x\"'"],
    ["zsh -lc 'source ~/.zshrc && head a'", "source ./setup.sh"],
    ["gh api repos/a/b --jq .name", "gh api repos/a/b/issues -f title=x"],
    ["docker compose ps", "docker compose config -o out.yml"],
    ["kubectl -n a get pods -o wide", "kubectl delete pod a"],
    ["go list -m all", "go env -w A=b"],
    ["gofmt -l .", "gofmt -w ."],
    ["cargo tree --locked", "cargo tree"],
    ["yarn why zod", "yarn"],
    ["pnpm ls -r --depth 0", "pnpm audit --fix"],
    ["npm audit", "npm audit fix"],
    ["yq .a b.yml", "yq -i .a=1 b.yml"],
    ["tsc --showConfig", "tsc --noEmit"],
    ["cat < /dev/null", "cat < /dev/tcp/example.invalid/80"],
  ])("allows %s and blocks %s", (reader, writer) => {
    expect([isAllowed(reader), isAllowed(writer)]).toEqual([true, false]);
  });
});

describe("an option after an operand", () => {
  it.each([
    ["uniq -c a", "uniq a -c"],
    ["tee -a /dev/null", "tee /dev/null -a"],
    ["sed -n 1p a -E", "sed 'w out' -e p a"],
    ["gzip -c a", "gzip a -c"],
    ["tar -tf a.tar b -v", "tar -xf a.tar b -O"],
    ["date +%s -d yesterday", "date 0101000024 -j"],
  ])("may be an operand on macOS: allows %s and blocks %s", (reader, writer) => {
    expect(isAllowed(reader)).toBe(true);
    expect(judgeCommand(writer).reason).toContain("put its options first");
  });

  it.each([
    ["node --check a.js", "node a.js --check"],
    ["perl -ne print a.pl", "perl a.pl -ne print"],
  ])("belongs to the script: allows %s and blocks %s", (reader, writer) => {
    expect([isAllowed(reader), isAllowed(writer)]).toEqual([true, false]);
  });

  it("is still an option on Linux", () => {
    expect(isAllowed("sed s/a/b/ c -i")).toBe(false);
  });
});

describe("a spelling that means different things", () => {
  it.each([
    ["xz -dt a.xz", "xz -td a.xz"],
    ["zstd -l a.zst", "zstd -l -d a.zst"],
    ["arch", "arch -x86_64 npm install"],
    ["arch", "arch npm install"],
    ["gdu -sh -d 1 .", "gdu -o report.json"],
    ["lspci -nn", "lspci -q"],
    ["lsof -iUDP -sTCP:ESTABLISHED", "lsof -Db"],
    ["dmesg -T", "dmesg -c"],
    ["scc --format json", "scc --format-multi json:a"],
    ["npm -w web ls", "npm -w search install"],
    ["pnpm --filter web ls", "npm run --filter build"],
    ["pnpm -C web ls --depth 0", "pnpm --depth build ls"],
    ["yarn list --pattern a", "npm run --pattern build"],
    ["pip list --local", "pip list --local-log a"],
    ["uv pip list --format json", "uv pip list -p ./a.sh"],
    ["gh run list -w ci.yml", "gh run view 1 -w"],
    ["helm get values a -n b", "helm uninstall a"],
    ["kubectl logs a --timestamps", "kubectl get pods --cache-dir a"],
    ['git log -L "$range"', "git diff -L --output=a"],
    ["git cat-file --batch --filter=blob:none", "git cat-file --filters HEAD:a"],
    ["git lfs version", "git lfs ls-files"],
    ["git refs list", "git refs optimize"],
    ["git mv -n a b", "git mv a b"],
  ])("allows %s and blocks %s", (reader, writer) => {
    expect([isAllowed(reader), isAllowed(writer)]).toEqual([true, false]);
  });
});

describe("allowedCommands", () => {
  it.each(["npm test", "npm  'test' -- --watch=false", "CI=1 timeout 60 npm test 2>&1 | tail", "bash -c 'npm test'"])(
    "allows %s by the prefix npm test",
    (command) => {
      expect([isAllowed(command), isAllowed(command, "npm test")]).toEqual([false, true]);
    },
  );

  it.each([
    "npm test > out.txt",
    "npm test; rm a",
    "npm test $(rm a)",
    "npm test | tee out.txt",
    "npm testing",
    "npm $script",
    "NODE_OPTIONS=--require=./a.js npm test",
  ])("does not excuse %s", (command) => {
    expect(isAllowed(command, "npm test")).toBe(false);
  });

  it.each([
    ["timeout 5 rm a", "timeout"],
    ["timeout --unheard-of 5 rm a", "timeout"],
    ["find . -delete -exec rm {} +", "find"],
    ["env -S 'rm a'", "env"],
    ["bash -c 'rm a'", "bash"],
  ])("does not excuse the command inside %s by the prefix %s", (command, prefix) => {
    expect(isAllowed(command, prefix)).toBe(false);
  });

  it("allows a wrapper's command when the prefix spells it out", () => {
    expect(isAllowed("bash scripts/check.sh --all", "bash scripts/check.sh")).toBe(true);
    expect(isAllowed("timeout 60 make check", "timeout 60 make check")).toBe(true);
  });

  it("takes variables as part of a prefix", () => {
    expect(isAllowed("RUSTFLAGS=-Dwarnings cargo check -q", "RUSTFLAGS=-Dwarnings cargo check")).toBe(true);
    expect(isAllowed("RUSTFLAGS=-Dwarnings cargo check $(rm a)", "RUSTFLAGS=-Dwarnings cargo check")).toBe(false);
  });

  it("ignores an empty prefix", () => {
    expect(isAllowed("rm a", "", "  ")).toBe(false);
  });
});

describe("limits", () => {
  it("takes 100,000 characters and no more", () => {
    const longest = "ls;\n".repeat(25_000);
    expect(isAllowed(longest)).toBe(true);
    expect(judgeCommand(`${longest} `).reason).toContain("longer than 100000");
  });

  it("takes deep nesting up to a point", () => {
    const nested = (depth: number): string => `${"echo $(".repeat(depth)}ls${")".repeat(depth)}`;
    expect(isAllowed(nested(60))).toBe(true);
    expect(judgeCommand(nested(70)).reason).toContain("nested more than 64");
    expect(isAllowed(nested(10_000))).toBe(false);
  });

  it("gives up on a script that multiplies itself", () => {
    const levels = Array.from({ length: 30 }, (_, at) => `v${at + 1}='eval "$v${at}"; eval "$v${at}"'`);
    expect(isAllowed(`v0=ls; ${levels.join("; ")}; eval "$v30"`)).toBe(false);
  });

  it("blocks what is not text, and names that objects inherit", () => {
    const commands = [undefined as unknown as string, "ls\0", "ls \uFDD1", "constructor", "git __proto__"];
    expect(commands.filter((command) => isAllowed(command))).toEqual([]);
  });

  it("reaches a verdict of its own on any run of shell syntax", () => {
    const pieces = ["ls", "sed", "awk", "x", "=", " ", "\n", "-", "<<", "$(", "${", ..."'\"`\\$(){}[]<>|&;*#!/"];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: "max" }), (chosen) => {
        expect(judgeCommand(chosen.join("")).reason ?? "").not.toContain("could not be checked");
      }),
      { seed: 20_260_102, numRuns: 5000 },
    );
  });
});
