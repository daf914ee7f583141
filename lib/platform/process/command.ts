/** All that a command may see and reach. */
export type Confinement = {
  /** The working folder. Writable. */
  workspace: string;
  /** An empty stand-in for the home folder, for caches. Writable. */
  home: string;
  /** Readable even where they lie inside a hidden folder. */
  readablePaths: string[];
  allowedHosts: string[];
};

export type Command = {
  script: string;
  confinement: Confinement;
  /** Runs with no sandbox. Only a person's permission, or the project's `allow_unconfined_commands`, sets this. */
  unconfined: boolean;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Called at the start and as the command writes, with its script and the latest stretch of its output. */
  onOutput?: ((latest: string) => void) | undefined;
};

export type CommandResult = {
  /** Null when the command was killed. */
  exitCode: number | null;
  /** Both streams in the order written, clipped in the middle, with known secrets masked. */
  output: string;
  timedOut: boolean;
  durationMs: number;
};
