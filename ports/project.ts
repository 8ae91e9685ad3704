/** Where the agent works. */
export interface Project {
  readonly cwd: string;
  /** The user's own settings: ~/.pi/agent, unless PI_CODING_AGENT_DIR names another folder. */
  readonly agentDir: string;
  readonly homeDir: string;
  /** Whether files in the project may configure the agent. */
  isTrusted(): boolean;
  /** Whether the user said so at launch, as with `pi --approve`. That wins over `defaultProjectTrust`. */
  isTrustedForThisRun?(): boolean;
}
