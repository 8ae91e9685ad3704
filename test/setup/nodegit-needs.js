import { spawnSync } from "node:child_process";

/** What this machine lacks to compile nodegit, with the names of Debian's packages. */
export function missingForNodegit(env = process.env) {
  // Visual Studio's tools are not on the PATH, so there only the build itself can tell.
  if (process.platform === "win32") return [];
  const works = (command, input = "") => spawnSync(command, { env, input, shell: true }).status === 0;
  const compiles = (source) => works(`${env.CXX ?? "c++"} -fsyntax-only -x c++ -`, source);
  const hasCompiler = compiles("");
  const lacksOpenSsl = process.platform === "linux" && hasCompiler && !compiles("#include <openssl/opensslv.h>\n");
  return [
    !hasCompiler && "a C++ compiler (g++)",
    !works("make --version") && "make",
    !works("python3 --version") && "python3",
    !works("krb5-config gssapi --libs") && "Kerberos headers (libkrb5-dev)",
    lacksOpenSsl && "OpenSSL headers (libssl-dev)",
  ].filter(Boolean);
}
