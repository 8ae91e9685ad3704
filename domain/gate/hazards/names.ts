import { type Finding, when } from "./finding.ts";

export function wordsOfName(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => word !== "");
}

const publishing = /^((re|un)?deploy|(un)?publish|push|release|ship|upload|promote|rollout)$/;
const onlyInspects = /^(tests?|spec|lint|check|typecheck|verify|validate|dry|dryrun|notes|status|pre|list|get|local)$/;
const buildsForRelease = /^(build|assemble|bundle|compile|package|install|cmake)$/;
const changesData = /^(migrate|rollback|seed|drop|reset|wipe|truncate|restore|fresh|purge|load|setup|push)$/;

/** What the name of a script, a target or a task says that it does. */
export function hazardsOfName(name: string): Finding[] {
  const words = wordsOfName(name);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(onlyInspects) && !has(/^and$/)) return [];
  if (has(/^(db|database|schema|migrations?)$/) && has(changesData)) return ["changesService"];
  const isBuild = has(buildsForRelease) && !has(/^and$/);
  if (words.some((word) => publishing.test(word) && !(isBuild && word === "release"))) return ["publishes"];
  // With an object, as in "migrate-imports", it is more likely about the code.
  const isBare = words.every((word) =>
    /^(migrate|rollback|up|down|latest|fresh|refresh|reset|run|all|dev|prod|production|staging|flyway|ecto|sh|js|ts|py)$/.test(
      word,
    ),
  );
  return when(
    (has(/^(destroy|provision)$/) || (isBare && has(/^(migrate|rollback)$/))) && !has(/^(make|generate|create|new)$/),
    "changesService",
  );
}
