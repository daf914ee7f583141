import type { Readable, Writable } from "node:stream";

/** All that a command may see and reach. */
export type Confinement = {
  /** The working folder. Writable. */
  workspace: string;
  /** A second name for the working folder, under which a sandboxed command starts. */
  workspaceAlias?: string | undefined;
  /** An empty stand-in for the home folder, for caches. Writable. */
  home: string;
  /** Readable even where they lie inside a hidden folder. */
  readablePaths: string[];
  writablePaths?: string[];
  allowedHosts: string[];
};

/** A running command's standard input and output, which is text, and the way to end all its processes. */
export type Attachment = { stdin: Writable; stdout: Readable; kill(): void };

export type Command = {
  script: string;
  /** They travel with the script, so they show in no process list and cannot affect the sandbox itself. */
  variables?: Record<string, string>;
  /** Called as the command starts. Its standard output is then no part of `output`. */
  attach?: (attachment: Attachment) => void;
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
