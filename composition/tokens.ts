import type { ServiceIdentifier } from "inversify";
import type { Ports } from "../ports/ports.ts";

export const Port: { readonly [Name in keyof Ports]-?: ServiceIdentifier<Ports[Name]> } = {
  agent: Symbol("agent"),
  checkpoints: Symbol("checkpoints"),
  clock: Symbol("clock"),
  commands: Symbol("commands"),
  files: Symbol("files"),
  history: Symbol("history"),
  models: Symbol("models"),
  project: Symbol("project"),
  prompts: Symbol("prompts"),
  reviewer: Symbol("reviewer"),
  sandbox: Symbol("sandbox"),
  session: Symbol("session"),
  stepCommits: Symbol("stepCommits"),
  tree: Symbol("tree"),
  ui: Symbol("ui"),
};

export const allPorts: ServiceIdentifier<Ports> = Symbol("ports");
