// What the server and its clients must agree on. It imports nothing, so a page or the CLI can afford it.
export const REST_PREFIX = "/api/v1";

export const GIT_PREFIX = "/api/git";

/** The product name in the User-Agent of `reins`. */
export const CLI_AGENT = "reins-cli";

export function gitUrl(origin: string, projectId: string): string {
  return `${origin}${GIT_PREFIX}/${projectId}.git`;
}

export function proposalRef(proposalId: string): string {
  return `refs/proposals/${proposalId}`;
}
