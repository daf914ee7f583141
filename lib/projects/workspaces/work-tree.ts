import { limits } from "@/lib/base/limits";
import { type GitOptions, gitBytes, tryGit } from "@/lib/platform/git/run-git";

/** A workspace's files, seen through the store and an index that no command can reach. */
export type WorkTree = { store: string; root: string; index: string; launcher?: string[] };

export function gitOptions({ store, root, index, launcher }: WorkTree): GitOptions {
  return {
    launcher,
    gitDir: store,
    cwd: root,
    env: { GIT_WORK_TREE: root, GIT_INDEX_FILE: index, GIT_OPTIONAL_LOCKS: "0" },
    // Git would wait for ever on a named pipe called .gitignore.
    signal: AbortSignal.timeout(limits.commandMs),
  };
}

function nulSeparated(records: string[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");
}

/** Runs a git command that reads NUL-separated records, unless there are none. */
export async function feedGit(tree: WorkTree, args: string[], records: string[]): Promise<void> {
  if (records.length > 0) {
    await gitBytes(args, { ...gitOptions(tree), input: nulSeparated(records) });
  }
}

/** Those of `files` that the .gitignore files now on disk ignore. */
export async function ignoredAmong(tree: WorkTree, files: string[]): Promise<Set<string>> {
  if (files.length === 0) {
    return new Set();
  }
  const options = gitOptions(tree);
  // This command refuses literal pathspecs. The leading ./ keeps a colon from meaning anything.
  const { exitCode, stdout, stderr } = await tryGit(["check-ignore", "--no-index", "-z", "--stdin"], {
    ...options,
    env: { ...options.env, GIT_LITERAL_PATHSPECS: "0", GIT_FLUSH: "0" },
    input: nulSeparated(files.map((file) => `./${file}`)),
  });
  if (exitCode !== 0 && exitCode !== 1) {
    throw new Error(stderr);
  }
  const answers = stdout.toString("latin1").split("\0").slice(0, -1);
  return new Set(answers.map((answer) => answer.slice("./".length)));
}
