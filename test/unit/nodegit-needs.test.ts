import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { missingForNodegit } from "../setup/nodegit-needs.js";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const complete = { "c++": "", make: "", python3: "", "krb5-config": "" };
const withoutOpenSsl = 'read -r line; case "$line" in *openssl*) exit 1;; esac';

test.each([
  [complete, []],
  [{ ...complete, "krb5-config": "exit 1" }, ["Kerberos headers (libkrb5-dev)"]],
  [{ ...complete, "c++": withoutOpenSsl }, process.platform === "linux" ? ["OpenSSL headers (libssl-dev)"] : []],
  [{ "krb5-config": "" }, ["a C++ compiler (g++)", "make", "python3"]],
])("with the programs %j, nodegit's build lacks %j", (programs, missing) => {
  const folder = scratchFolder();
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(folder, { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(folder, name), 0o755);
  }
  expect(missingForNodegit({ PATH: folder })).toEqual(missing);
});
