/** Events on the active branch of the conversation. A stream is one feature's events. */
export interface SessionStore {
  readonly id: string;
  /** The event is stored as JSON, as it is at this moment. */
  append(stream: string, event: object): void;
  /** Oldest first. Stored data may be damaged or from another version, so the reader validates it. */
  read(stream: string): readonly unknown[];
  /** How often the branch was compacted, and how many of the stream's first events lie in the summarized part. */
  compaction(stream: string): { readonly count: number; readonly summarized: number };
  /** The active branch changed other than by growing, so folded state is out of date. */
  onBranchChange(listener: () => void): void;
}
