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
  "/home/me/app/src": "",
  "/home/me/.bashrc": "",
  "/tmp/theirs": "",
};

export function verdict(call, terms: object = { byTimer: true }, more: Record<string, string> = {}) {
  const files = { ...sample, ...more };
  return verdictOn(typeof call === "string" ? { tool: "bash", input: { command: call } } : call, {
    terms,
    isPlanning: false,
    config: defaultPlanConfig,
    surroundings: {
      cwd: "/home/me/app",
      homeDir: "/home/me",
      read: async (path) => files[path],
      exists: async (path) => path in files,
    },
  });
}
