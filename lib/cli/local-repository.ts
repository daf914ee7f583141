// The git repository that the person is standing in.
import { realpath } from "node:fs/promises";
import path from "node:path";
import { gitUrl } from "@/lib/api/addresses";
import { ReinsError } from "@/lib/base/errors";
import { readPages } from "@/lib/base/read-pages";
import { type GitOptions, tryGit } from "@/lib/platform/git/run-git";
import { credentialEnvironment } from "@/lib/projects/credentials";
import type { ProjectView } from "@/lib/projects/schema";
import type { Client } from "./client";
import { apiToken, serverUrl } from "./connection";

/** What git prints, or null when it has no answer, as outside a repository. */
export async function askGit(args: string[], cwd?: string): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(args, { cwd, userConfig: true });
  return exitCode === 0 ? stdout.toString().trimEnd() : null;
}

/** Lets git read from the server. The token is in no argument, and no credential helper gets to keep it. */
export function withToken(): GitOptions {
  return { userConfig: true, env: credentialEnvironment(serverUrl(), `reins:${encodeURIComponent(apiToken())}`) };
}

/** One spelling for a repository's https, ssh and scp-style addresses. */
export function canonicalAddress(address: string): string {
  const bare = address.replace(/\/+$/, "").replace(/\/?\.git$/, "");
  if (path.isAbsolute(bare) || bare.startsWith("file://")) {
    return bare.replace("file://", "");
  }
  const url = bare.includes("://") ? bare : `ssh://${bare.replace(/:\/?/, "/")}`;
  return URL.canParse(url) ? (new URL(url).hostname + new URL(url).pathname).toLowerCase() : bare;
}

async function placeOf(address: string): Promise<string> {
  return canonicalAddress(path.isAbsolute(address) ? await realpath(address).catch(() => address) : address);
}

/** The projects that this repository is or, if there is none, that it is a clone of. Null outside a repository. */
export async function projectsHere(reins: Client): Promise<ProjectView[] | null> {
  const gitDir = await askGit(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  if (gitDir === null) {
    return null;
  }
  const own = [gitDir, (await askGit(["rev-parse", "--show-toplevel"])) ?? gitDir];
  const listing = (await askGit(["config", "--get-regexp", "^remote\\..*\\.url$"])) ?? "";
  const remotes = [...listing.matchAll(/^\S+ (.+)$/gm)].flatMap((match) => match[1] ?? []);
  const projects = await Promise.all(
    (await readPages(reins.projects.list)).map(async (project) => ({
      project,
      places: [await placeOf(project.repository), canonicalAddress(gitUrl(serverUrl(), project.id))],
    })),
  );
  for (const addresses of [own, remotes]) {
    const here = await Promise.all(addresses.map(placeOf));
    const matches = projects.filter(({ places }) => places.some((place) => here.includes(place)));
    if (matches.length > 0) {
      return matches.map(({ project }) => project);
    }
  }
  return [];
}

/** The one project that this repository stands for. Reins never guesses which code an agent is to change. */
export async function projectHere(reins: Client): Promise<ProjectView> {
  const projects = await projectsHere(reins);
  const [project, ...others] = projects ?? [];
  if (project && others.length === 0) {
    return project;
  }
  if (project) {
    const ids = [project, ...others].map(({ id }) => id).join(", ");
    throw new ReinsError("invalid_input", `Several projects use this repository: ${ids}. Name one with --project.`);
  }
  const cause = projects
    ? "No project uses this repository. Add it with: reins project create --id NAME --repository PATH_OR_URL"
    : "This folder is not in a git repository.";
  throw new ReinsError(
    "invalid_input",
    `${cause}\nName a project with --project, or do without one with --no-project.`,
  );
}
