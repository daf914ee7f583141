import { ReinsError } from "@/lib/base/errors";
import { rememberSecret } from "@/lib/platform/masking";
import type { Project } from "./project";
import type { GitHubChanges } from "./schema";

export type GitHub = {
  /** `owner/name` */
  repository: string;
  /** With no trailing slash. */
  api_url: string;
  token: string;
};

const SCP_STYLE = /^(?:[\w.-]+@)?([\w.-]+):(?!\/\/)\/?/;
const OWNER_AND_NAME = /^\/(\w[\w-]*\/[\w.-]+?)(?:\.git)?\/?$/;

/** These have their API on a host of its own. An Enterprise Server has it under a path. */
const CLOUD = /^github\.com$|\.ghe\.com$/;

function refusal(message: string): ReinsError {
  return new ReinsError("invalid_input", message);
}

/** What a clone URL says about the repository's place on GitHub. A path says nothing. */
function derive(cloneUrl: string): GitHubChanges {
  const url = URL.parse(cloneUrl.replace(SCP_STYLE, "ssh://$1/"));
  if (!url) {
    return {};
  }
  const host = url.protocol === "https:" ? url.host : url.hostname;
  const api_url = CLOUD.test(host) ? `https://api.${host}` : `https://${host}/api/v3`;
  return { repository: OWNER_AND_NAME.exec(url.pathname)?.[1], api_url };
}

/** Each value is the one given, or else the one kept from before, or else the one derived from the clone URL. */
export function chooseGitHub(cloneUrl: string, kept: GitHubChanges, given: GitHubChanges): GitHub {
  const derived = derive(cloneUrl);
  const repository = given.repository ?? kept.repository ?? derived.repository;
  const address = given.api_url ?? kept.api_url ?? derived.api_url;
  const token = given.token ?? kept.token;
  if (!repository) {
    throw refusal("github.repository: It cannot be told from the repository's address. Give it as owner/name.");
  }
  if (!address) {
    throw refusal("github.api_url: It cannot be told from a path. Give it, such as https://api.github.com.");
  }
  if (!token) {
    throw refusal("github.token: Give a token that may push to the repository and open pull requests.");
  }
  const api_url = new URL(address).href.replace(/\/+$/, "");
  if (!given.token && api_url !== kept.api_url) {
    throw refusal("github.token: A stored token is never sent to a new api_url. Give the token again.");
  }
  rememberSecret(token);
  return { repository, api_url, token };
}

export function requireGitHub({ github, settings }: Pick<Project, "github" | "settings">): void {
  if (settings.delivery === "pull_request" && !github) {
    throw refusal('github.token: Delivery by pull request needs a token. Give one, or set delivery to "push".');
  }
}

/** Whether a page or a clone URL is on the GitHub whose API this is. */
export function isOnGitHub({ api_url }: GitHub, url: URL): boolean {
  const api = new URL(api_url);
  return url.origin === api.origin || (CLOUD.test(url.host) && api.origin === url.origin.replace("//", "//api."));
}

/** The token serves git too, but only on the GitHub that it was given for. */
export function tokenCredentials({ repository, github }: Pick<Project, "repository" | "github">): string | null {
  const url = URL.parse(repository);
  return github && url && isOnGitHub(github, url) ? `x-access-token:${encodeURIComponent(github.token)}` : null;
}
