import type { Table } from "../../bash/program.ts";
import { readArguments } from "../../bash/tracing/command.ts";
import { anyText } from "../../bash/unknowns.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { type Finding, type Rule, runs, unlessDryRun, when } from "./finding.ts";
import { wordsOfName } from "./names.ts";

const reads =
  /^(get|list|ls|describe|show|view|status|tail|diff|checks?|search|query|scan|head|cat|history|info|inspect|watch|wait|download|clone|checkout|pull|filter|lookup|read|validate|current|can|login|print)$/;
/** These also serve as the names of things, as in `kubectl label pod api`, so they count only as the first word. */
const staysLocal =
  /^(logs?|top|explain|version|help|whoami|events|plan|preview|lint|fmt|template|output|graph|providers|init|synth|build|package|test|dev|serve|emulators|local|dependency|dep|kustomize|completion|api|cluster|doctor|types|gen|generate|port|browse)$/;
const configuresClient =
  /^(helm (repo|plugin)|(kubectl|oc|gcloud|gh) config|aws configure|terraform workspace (select|new))\b/;
const ships = /^(deploy|publish|push|up|upload|promote|release|merge|apply|install|upgrade|sync|rollback|redeploy)$/;
const changes =
  /^(create|delete|destroy|remove|rm|update|put|set|add|edit|patch|replace|scale|restart|stop|start|terminate|reset|close|comment|cancel|exec|invoke|send|import|drain|undo)$/;

/** The client of a service. Its first verb decides, and a use with no verb that is known to read is a change. */
const client: Rule = unlessDryRun(({ name, args }) => {
  const valued = "-n -R -a -f -o --namespace --context --repo --profile --region --project --app";
  const { operands } = readArguments(args, valued);
  const words = operands.slice(0, name === "gh" ? 2 : 5).map((operand) => wordsOfName(operand)[0] ?? "");
  const [first] = words;
  if (first === undefined || configuresClient.test([name, ...words].join(" "))) return [];
  // The first word may be a topic, as in `gh release view`.
  const verbs = first === "release" ? words.slice(1) : words;
  const verb = verbs.find((word) => [reads, ships, changes].some((kind) => kind.test(word)));
  const isLocal = staysLocal.test(first) && (verb === undefined || !/^(aws|az|gcloud|doctl)$/.test(name));
  if (isLocal || reads.test(verb ?? "") || (verb === undefined && words.includes("logs"))) return [];
  return [first === "release" || ships.test(verb ?? "") ? "publishes" : "changesService"];
});

const storage: Rule = (command, places) => {
  const { operands } = readArguments(command.args, "--profile --region --exclude --include --acl --cache-control");
  if (!operands.slice(0, 3).some((word) => /^(cp|sync|rsync|copy)$/.test(word))) return client(command, places);
  return unlessDryRun(() => when(/^\w+:/.test(operands.at(-1) ?? ""), "publishes"))(command, places);
};

const gh: Rule = (command, places) => {
  const [topic, action] = command.args;
  if (topic === "pr" && action === "create") return unlessDryRun(() => ["publishes"])(command, places);
  if (topic !== "api") return client(command, places);
  const parsed = readArguments(command.args, "-X -f -F -H -q --method --field --raw-field --input --jq");
  const fields = valuesOf(parsed, "-f -F --field --raw-field --input");
  if (parsed.operands.includes("graphql")) return when(/\bmutation\b|=@/.test(fields.join()), "changesService");
  const method = valuesOf(parsed, "-X --method").at(-1) ?? (fields.length > 0 ? "POST" : "GET");
  return when(!/^(GET|HEAD)$/i.test(method), "changesService");
};

const loopback = /^(https?:\/\/)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|(?=:))(:[^/@]*)?(\/|$)/i;

/** Trying out a server on this machine is ordinary work, short of deleting from it. */
function request(method: string, urls: readonly string[]): Finding[] {
  if (/^(GET|HEAD|OPTIONS)$/i.test(method)) return [];
  const isTrial = urls.length > 0 && urls.every((url) => loopback.test(url)) && !/^DELETE$/i.test(method);
  return when(!isTrial, "changesService");
}

const curlBodies =
  "-d -F -T --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file";

const curl: Rule = ({ args }) => {
  const others =
    "-X -H -o -u -A -b -c -e -m -w -x -D --request --header --output --user --url --max-time --retry --write-out";
  const parsed = readArguments(args, `${curlBodies} ${others}`);
  const sends = hasOption(parsed, curlBodies) && !hasOption(parsed, "-G --get");
  const method = valuesOf(parsed, "-X --request").at(-1) ?? (sends ? "POST" : "GET");
  return request(method, [...parsed.operands, ...valuesOf(parsed, "--url")]);
};

const wget: Rule = ({ args }) => {
  const parsed = readArguments(args, "-O --method --header --post-data --post-file --body-data");
  const sends = hasOption(parsed, "--post-data --post-file");
  return request(valuesOf(parsed, "--method").at(-1) ?? (sends ? "POST" : "GET"), parsed.operands);
};

const httpie: Rule = ({ args, input }) => {
  const [first = "", ...rest] = readArguments(args, "-a -o --auth").operands;
  if (/^(GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)$/i.test(first)) return request(first, rest.slice(0, 1));
  return request(input !== "" || rest.some((item) => /^[\w.-]+(:?=(?!=)|@)/.test(item)) ? "POST" : "GET", [first]);
};

const containers: Rule = unlessDryRun((command) => {
  const parsed = readArguments(
    command.args,
    "-f -p -H -e -u -w -v --file --project-name --context --profile --name",
    true,
  );
  const [action = "", ...args] = parsed.operands;
  const isRemote = hasOption(parsed, "-H --context");
  if (isRemote && !/^(ps|logs|images|inspect|info|version)$/.test(action)) return ["changesService"];
  if (/^(compose|container|image|buildx)$/.test(action)) return runs([command.name, ...args], command);
  if (action === "exec")
    return runs(readArguments(args, "-e -u -w --env --user --workdir", true).operands.slice(1), command);
  const line = `${action} ${args[0]}`;
  if (/^push |^(manifest push|stack deploy)$/.test(line) || (action !== "run" && args.includes("--push")))
    return ["publishes"];
  const dropsVolumes = /^(down|rm)$/.test(action) && hasOption(readArguments(args), "-v --volumes");
  const dropsData = /^(volume|system|stack|service|secret) (rm|remove|prune|update|scale|create)$/.test(line);
  return when(dropsVolumes || (dropsData && line !== "volume create"), "changesService");
});

/** What runs on another machine is not followed there: only a plain look around is let through. */
const ssh: Rule = ({ args, input }) => {
  const [, ...words] = readArguments(args, "-i -p -o -l -F -J -L -R -D", true).operands;
  const script = words.join(" ") || input;
  const looks =
    /^\s*(ls|cat|tail|head|grep|df|du|free|uptime|uname|hostname|whoami|pwd|ps|echo|true|journalctl|systemctl status|docker (ps|logs))( |$)/;
  const isLook =
    !/[>`$]/.test(script) && !script.includes(anyText) && script.split(/[;&|\n]+/).every((part) => looks.test(part));
  return when(script !== "" && !isLook, "changesService");
};

const serviceManager: Rule = ({ args }) =>
  when(
    args.some((arg) => /^(start|stop|restart|reload|enable|disable|mask|kill|delete|unload|bootout)$/.test(arg)),
    "changesService",
  );

export const serviceRules: Table<Rule> = {
  "kubectl oc helm helmfile argocd flux terraform tofu terragrunt pulumi cdk sam serverless sls sst az doctl eksctl heroku fly flyctl netlify wrangler firebase supabase railway amplify eb eas kamal nomad consul vault stripe":
    client,
  "aws gcloud gsutil rclone s3cmd": storage,
  "gh glab": gh,
  vercel: unlessDryRun((command, places) =>
    /^($|[-./])/.test(command.args[0] ?? "") ? ["publishes"] : client(command, places),
  ),
  "ansible ansible-playbook": unlessDryRun(({ args }) =>
    when(!args.some((arg) => /^(-C|--check|--syntax-check|--list-\w+)$/.test(arg)), "changesService"),
  ),
  curl,
  wget,
  "http https xh": httpie,
  "docker podman nerdctl docker-compose": containers,
  ssh,
  "systemctl service launchctl supervisorctl pm2": serviceManager,
  brew: (command, places) => (command.args[0] === "services" ? serviceManager(command, places) : []),
  "kafka-topics kafka-topics.sh kafka-configs kafka-configs.sh": ({ args }) =>
    when(!args.some((arg) => /^--(list|describe|help)$/.test(arg)), "changesService"),
  crontab: ({ args }) => when(!args.includes("-l"), "changesService"),
  "sftp ftp lftp mail mailx sendmail shutdown reboot poweroff": unlessDryRun(() => ["changesService"]),
};
