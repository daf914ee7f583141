import { gitBytes } from "./run-git";

/** A file's text at a commit, following links that stay inside the tree. Null if there is no such file. */
export async function readText(gitDir: string, commit: string, path: string): Promise<string | null> {
  const answer = await gitBytes(["cat-file", "--batch=%(objecttype)", "--follow-symlinks"], {
    gitDir,
    input: `${commit}:${path}\n`,
  });
  const header = "blob\n";
  return answer.subarray(0, header.length).toString() === header
    ? new TextDecoder().decode(answer.subarray(header.length, -1))
    : null;
}
