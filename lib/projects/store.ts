import { existsSync } from "node:fs";
import { appendFile, mkdir, readdir, rename, rm } from "node:fs/promises";
import { devNull } from "node:os";
import path from "node:path";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import { dataPath } from "@/lib/platform/config";
import { exclusively } from "@/lib/platform/db/exclusively";
import { isAncestor } from "@/lib/platform/git/objects";
import { type GitOptions, git, tryGit } from "@/lib/platform/git/run-git";
import { sha256 } from "@/lib/platform/secrets";
import { credentialEnvironment } from "./credentials";
import { tokenCredentials } from "./github";
import type { Project } from "./project";

export type Remote = Pick<Project, "id" | "repository" | "credentials" | "github">;

type Target = Remote & Pick<Project, "targetBranch">;

const TARGET_REF = "refs/reins/target";

const STORE_CONFIG = `[core]
	fsync = committed,reference
	fsyncMethod = batch
	hooksPath = ${devNull}
	safecrlf = false
[gc]
	auto = 0
	reflogExpire = never
	reflogExpireUnreachable = never
[maintenance]
	auto = false
`;

/** The commit that each store's target ref is known to hold. */
const fetchedTips = singleton("projects.tips", () => new Map<string, string>());

/** The commit that Reins has put on each store's target branch since it last fetched. */
const pushedTips = singleton("projects.pushed-tips", () => new Map<string, string>());

/** The hash keeps ids that differ only by case apart, on file systems that ignore case. */
export function folderOf(projectId: string): string {
  return dataPath("projects", `${projectId.toLowerCase()}-${sha256(projectId).slice(0, 8)}`);
}

/** Reins's own bare clone. */
export function storeOf(projectId: string): string {
  return path.join(folderOf(projectId), "store.git");
}

export function isLocal(project: Pick<Project, "repository">): boolean {
  return path.isAbsolute(project.repository);
}

/** Options for a git command in the store that talks to the person's repository. The time limit starts now. */
export function remoteOptions(remote: Remote): GitOptions {
  const { id, repository } = remote;
  const credentials = remote.credentials ?? tokenCredentials(remote);
  const env = {
    GIT_ALLOW_PROTOCOL: "file:http:https:ssh:git",
    // Otherwise ssh asks about a passphrase or an unknown host on the server's terminal, where nobody answers.
    ...(repository.startsWith("http") ? {} : { SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" }),
    ...(credentials ? credentialEnvironment(repository, credentials) : {}),
  };
  return { gitDir: storeOf(id), userConfig: true, env, signal: AbortSignal.timeout(limits.gitNetworkMs) };
}

/** Runs git against the person's repository, and turns a failure into a message for them. */
export async function askRepository(project: Remote, args: string[], options: GitOptions): Promise<string> {
  const { signal: deadline, ...usual } = remoteOptions(project);
  const signal = AbortSignal.any([deadline, options.signal].filter((given) => given !== undefined));
  const unreadable = (cause: string): ReinsError =>
    new ReinsError(
      "conflict",
      `Reins cannot read the repository at ${project.repository}. Check its address and credentials. ${cause}`,
    );
  const result = await tryGit(args, { ...usual, ...options, signal }).catch((error: unknown) => {
    throw deadline?.aborted ? unreadable(`It took over ${limits.gitNetworkMs / 60_000} minutes.`) : error;
  });
  if (result.exitCode !== 0) {
    throw unreadable(`Git said: ${result.stderr}`);
  }
  return result.stdout.toString();
}

/** The target branch's current tip in the person's repository, present and pinned in the store. */
export async function fetchTarget(project: Target, signal?: AbortSignal): Promise<string> {
  const store = storeOf(project.id);
  const tip = await readTip(project, signal);
  const isFetched = (): boolean => fetchedTips.get(store) === tip && existsSync(store);
  if (isFetched()) {
    return tip;
  }
  return exclusively(`fetch:${store}`, async () => {
    if (isFetched()) {
      return tip;
    }
    await ensureStore(project.id, tip);
    // The ref's log keeps each earlier tip alive, also after a force-push.
    const fetch = [
      "-c",
      "core.logAllRefUpdates=always",
      "-c",
      "protocol.version=2",
      "fetch",
      "--quiet",
      "--update-shallow",
    ];
    const nothingElse = ["--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
    // Asked for a commit that it has, git does not connect at all. A server may refuse one that it no longer lists.
    const byCommit = pushedTips.get(store) === tip || isLocal(project);
    pushedTips.delete(store);
    const refspec = `+${byCommit ? tip : `refs/heads/${project.targetBranch}`}:${TARGET_REF}`;
    await askRepository(project, [...fetch, ...nothingElse, "--", project.repository, refspec], { signal });
    const fetched = byCommit ? tip : await lastFetchedTarget(project.id);
    fetchedTips.set(store, fetched);
    return fetched;
  });
}

/** The target branch's tip as the store has it, with no word to the person's repository. */
export function lastFetchedTarget(projectId: string): Promise<string> {
  return git(["rev-parse", "--verify", TARGET_REF], { gitDir: storeOf(projectId) });
}

export function notePush(projectId: string, commit: string): void {
  pushedTips.set(storeOf(projectId), commit);
}

/** Whether a commit is part of the target branch as last fetched, and so is nobody's unreviewed work. */
export function isOnTarget(projectId: string, commit: string): Promise<boolean> {
  return isAncestor(storeOf(projectId), commit, TARGET_REF);
}

async function readTip(project: Target, signal: AbortSignal | undefined): Promise<string> {
  const { repository, targetBranch } = project;
  const ref = `refs/heads/${targetBranch}`;
  // The ceiling stops git from answering for an enclosing repository once this one is gone.
  const inPlace = { gitDir: undefined, env: { GIT_CEILING_DIRECTORIES: path.dirname(repository) }, signal };
  const listing = isLocal(project)
    ? await askRepository(
        project,
        ["-C", repository, "for-each-ref", "--format=%(objectname)%09%(refname)", ref],
        inPlace,
      )
    : await askRepository(project, ["ls-remote", "--heads", "--", repository, ref], { signal });
  const [tip] =
    listing
      .split("\n")
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split("\t") ?? [];
  if (!tip) {
    throw new ReinsError(
      "conflict",
      `${repository} has no branch "${targetBranch}". Restore it, or change the project's target_branch.`,
    );
  }
  return tip;
}

export function objectFormatOf(commit: string): "sha1" | "sha256" {
  return commit.length === 64 ? "sha256" : "sha1";
}

/** Makes the store, if there is none, for commits of the same form as this one. */
export async function ensureStore(projectId: string, commit: string): Promise<void> {
  if (!existsSync(storeOf(projectId))) {
    await createStore(storeOf(projectId), objectFormatOf(commit));
  }
}

async function createStore(store: string, format: string): Promise<void> {
  const draft = `${store}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  const env = { GIT_DEFAULT_REF_FORMAT: "files" };
  await git(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`], { gitDir: draft, env });
  await appendFile(path.join(draft, "config"), STORE_CONFIG, { flush: true });
  await rename(draft, store);
}

/** Deletes the store, with everything else that Reins keeps on disk for the project. */
export async function removeStore(projectId: string): Promise<void> {
  const store = storeOf(projectId);
  await exclusively(`fetch:${store}`, async () => {
    fetchedTips.delete(store);
    pushedTips.delete(store);
    await rm(folderOf(projectId), { recursive: true, force: true });
  });
}

/** Removes the locks of git processes that were killed. Safe only while nothing uses the store. */
export async function unlockStore(projectId: string): Promise<void> {
  const store = storeOf(projectId);
  if (!existsSync(store)) {
    return;
  }
  const refs = await readdir(path.join(store, "refs"), { recursive: true });
  const names = [...(await readdir(store)), ...refs.map((ref) => path.join("refs", ref))];
  for (const lock of names.filter((name) => name.endsWith(".lock"))) {
    await rm(path.join(store, lock));
  }
}
