import { verdictOn } from "../../domain/gate/verdict.ts";
import { defaultPlanConfig } from "../../domain/plans/config.ts";

/** The project that the commands in test/fixtures/timer-commands-*.jsonl are labelled for. They are never run. */
const sample = {
  "/home/me/app/package.json": JSON.stringify({
    scripts: {
      build: "tsc",
      test: "jest",
      "test:deploy": "jest test/deploy",
      lint: "eslint .",
      clean: "rimraf dist",
      site: "npm run build && gh-pages -d dist",
      golive: "npm run site",
      loop: "npm run loop",
    },
  }),
  "/home/me/app/Makefile":
    "all: app\napp:\n\t$(CC) -o app main.c\nclean:\n\trm -rf $(OUT) app\ntest: app\n\t./app\nsync: app copy\ncopy:\n\t@scp app web1:/srv\n",
  "/home/me/app/scripts/finish.sh": "#!/bin/sh\nset -e\ngit commit -am done\ngit push\n",
  "/home/me/app/scripts/check.sh": '#!/bin/sh\ncd "$(dirname "$0")/.."\nrm -rf "$OUT"\nnpm test\n',
};
const emptyFiles = [
  ...["src/cart.ts", "README.md"].map((name) => `/home/me/app/${name}`),
  ...["index.ts", "package.json"].map((name) => `/home/me/shared/${name}`),
  ...[".bashrc", ".zshrc", ".npmrc", ".kube/config", ".ssh/known_hosts", ".ssh/id_ed25519"].map(
    (name) => `/home/me/${name}`,
  ),
  ...["/etc/hosts", "/etc/passwd", "/etc/ssh/sshd_config", "/var/log/syslog", "/tmp/theirs"],
];

export function verdict(
  call,
  terms: object = { byTimer: true },
  more: Record<string, string> = {},
  homeDir = "/home/me",
) {
  const files = { ...Object.fromEntries(emptyFiles.map((path) => [path, ""])), ...sample, ...more };
  return verdictOn(typeof call === "string" ? { tool: "bash", input: { command: call } } : call, {
    terms,
    isPlanning: false,
    config: defaultPlanConfig,
    surroundings: {
      cwd: `${homeDir}/app`,
      homeDir,
      read: async (path) => files[path],
      exists: async (path) => Object.keys(files).some((file) => `${file}/`.startsWith(`${path}/`)),
    },
  });
}
