/** As git shows a commit. */
export const SHORT_COMMIT = 7;

/** For a revision, for a proof, and for a commit that is to be typed back. */
export const SHORT_HASH = 12;

export function shortCommit(commit: string): string {
  return commit.slice(0, SHORT_COMMIT);
}

export function shortHash(hash: string): string {
  return hash.slice(0, SHORT_HASH);
}
