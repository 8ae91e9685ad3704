import { noOptions, type Table, type Usage } from "../program.ts";
import { notReadOnly, valuesOf } from "../usage.ts";

const ghValued = "-R -q -t -S -L -s -l -A -B -H -b -u --repo --jq --search --json";
const ghQuery: Usage = { blocked: "-w --web", valued: ghValued };

function ghTopic(subcommands: Table): Usage {
  return { valued: "-R --repo", subcommands };
}

/** Any field or body turns the request into a POST. */
const ghApi: Usage = {
  flags: "-i --include --paginate --slurp --silent",
  valued: "-X -q -t --method --jq --template",
  check: (parsed, { name }) => {
    const method = valuesOf(parsed, "-X --method").find((each) => each !== "GET");
    return method === undefined ? undefined : notReadOnly(name, "-X", method);
  },
};

const compose: Usage = {
  valued: "-f -p --file --project-name --profile --env-file",
  subcommands: {
    "ps ls logs images top version": "reads",
    config: { flags: "-q --quiet --services --volumes --profiles --images --no-interpolate", valued: "--format" },
  },
};

const kubectlQuery: Usage = {
  flags: `-A -p --all-namespaces --previous --show-labels --no-headers --client --recursive --minify --timestamps
    --all-containers --containers --show-kind --ignore-not-found`,
  valued: `-n -o -l -c -L --namespace --output --selector --container --context --tail --since --since-time --sort-by
    --field-selector --label-columns`,
};

const helmQuery: Usage = {
  flags: "-A -a -q --all --all-namespaces --short",
  valued: "-n -o --namespace --output --revision",
};

/** Clients whose subcommands only ask a service for something. */
export const services: Table = {
  gh: {
    subcommands: {
      "pr issue repo workflow release label": ghTopic({ "list ls view status diff checks": ghQuery }),
      // To `run list`, `-w` names a workflow and opens no browser.
      run: ghTopic({ "list ls": { ...ghQuery, valued: `${ghValued} -w` }, view: ghQuery }),
      search: { subcommands: { "code commits issues prs repos": ghQuery } },
      auth: { subcommands: { status: noOptions } },
      "status version": noOptions,
      api: ghApi,
    },
  },
  "docker podman": {
    subcommands: {
      "ps images inspect logs version info history top port diff": "reads",
      "container image volume network context": { subcommands: { "ls list inspect logs history": "reads" } },
      buildx: { subcommands: { "ls version": noOptions } },
      compose,
    },
  },
  "docker-compose": compose,
  kubectl: {
    ...kubectlQuery,
    subcommands: {
      "get describe logs explain top version api-resources api-versions events": kubectlQuery,
      config: { subcommands: { "view current-context get-contexts": kubectlQuery } },
    },
  },
  helm: {
    subcommands: {
      "version list ls status history": helmQuery,
      get: { subcommands: { "all hooks manifest metadata notes values": helmQuery } },
    },
  },
};
