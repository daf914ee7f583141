import type { GitResult } from "@/lib/platform/git/run-git";
import type { Confinement } from "@/lib/platform/process/command";

export type WorkspaceRequest = {
  /** Whose work this is. A holder that comes back for the same `files` finds its workspace as it left it, if it is still kept. */
  holder: string;
  /** The commit that the work is measured against, and that the agent's own `git` sees as HEAD. */
  base: string;
  /** The files to start from: `base`, or a checkpoint. */
  files: string;
  /** Whether `setup_command` runs with no sandbox. */
  unconfined: boolean;
  signal?: AbortSignal | undefined;
  /** Called with the latest output of `setup_command`. */
  onOutput?: ((latest: string) => void) | undefined;
};

export type Workspace = {
  path: string;
  confinement: Confinement;
  /** Runs git on these files with Reins's own git directory and index, never the agent's. */
  git(args: string[], signal?: AbortSignal): Promise<GitResult>;
  /**
   * Stores the files as a commit on top of the last checkpoint, durably, and pins it for `runId`.
   * Returns the last checkpoint, at first `files`, when nothing has changed.
   * `busy` says that an agent is still at work in them.
   */
  checkpoint(runId: string, options?: { busy: boolean }): Promise<string>;
  /** Ends the loan. With `keep`, the pool leaves the workspace for its holder as long as it has room. */
  release(options: { keep: boolean }): void;
};
