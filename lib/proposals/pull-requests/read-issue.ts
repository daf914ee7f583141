import { isReinsError, ReinsError } from "@/lib/base/errors";
import { type GitHub, isOnGitHub } from "@/lib/projects/github";
import { GitHubClient } from "./client";
import { issue } from "./replies";

export type Issue = { url: string; title: string; body: string };

const ISSUE_PATH = /^\/([^/]+\/[^/]+)\/issues\/(\d{1,10})\/?$/;

export function numberIn(github: GitHub, address: string): string {
  const url = new URL(address);
  const [, repository, number] = ISSUE_PATH.exec(url.pathname) ?? [];
  if (!number || !isOnGitHub(github, url) || repository?.toLowerCase() !== github.repository.toLowerCase()) {
    throw new ReinsError(
      "invalid_input",
      `Give the URL of an issue of the project's repository, ${github.repository}.`,
    );
  }
  return number;
}

/** The address only supplies a number. The request goes to the project's own API and repository. */
export async function readIssue(github: GitHub, address: string): Promise<Issue> {
  try {
    const found = await new GitHubClient(github).get(`/issues/${numberIn(github, address)}`, issue);
    // GitHub answers for a pull request too, and redirects to an issue that has moved to another repository.
    numberIn(github, found.html_url);
    return { url: new URL(found.html_url).href, title: found.title, body: found.body ?? "" };
  } catch (error) {
    throw isReinsError(error) ? new ReinsError(error.code, `issue_url: ${error.message}`) : error;
  }
}
