import { ReinsError } from "@/lib/base/errors";
import { isAncestor } from "@/lib/platform/git/objects";
import { git, tryGit } from "@/lib/platform/git/run-git";
import type { Project } from "@/lib/projects/project";
import { askRepository, fetchTarget, storeOf } from "@/lib/projects/store";
import type { PullRequest } from "@/prisma/generated/client";
import type { Placement } from "../schema";
import { type Head, headAt, headsOf } from "./pull-request";
import type { Pull } from "./replies";

/** `identity` is what a rebase keeps of a commit: its author, date and message. */
type Entry = { commit: string; on: string; identity: string };

async function history(store: string, range: string[]): Promise<Entry[]> {
  const log = await git(["log", "-z", "--format=%H %P%n%ae %at%n%B", ...range, "--"], { gitDir: store });
  return log
    .split("\0")
    .filter((entry) => entry !== "")
    .map((entry) => {
      const [commits = "", ...identity] = entry.trimEnd().split("\n");
      const [commit = "", on = ""] = commits.split(" ");
      return { commit, on, identity: identity.join("\n") };
    });
}

/** The proposal that a merged pull request held, and where its change now lies on the target. */
export async function locateMerge(project: Project, row: PullRequest, pull: Pull, signal: AbortSignal): Promise<Head> {
  const store = storeOf(project.id);
  const merged = pull.merge_commit_sha ?? pull.head.sha;
  const tip = await fetchTarget(project, signal);
  if ((await tryGit(["merge-base", "--is-ancestor", merged, tip], { gitDir: store })).exitCode !== 0) {
    throw new ReinsError(
      "conflict",
      `Pull request #${pull.number} was merged as ${merged}, which is not on ${project.targetBranch}. Bring it there, or reject the proposal.`,
    );
  }
  const own = headAt(row, pull.head.sha);
  if (!own) {
    const options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
    const refspec = `+refs/pull/${pull.number}/head:refs/reins/pull-requests/${row.goalId}`;
    await askRepository(project, ["fetch", ...options, "--", project.repository, refspec], { signal });
  }
  // Reins never pushes over a person's commits, so theirs stand on the last head that it published.
  const { proposalId, placement } = own ?? headAt(row, row.published) ?? headsOf(row)[0];
  const note = `Merged by pull request #${pull.number}${own ? "" : ", with commits that were not reviewed in Reins"}.`;
  const position = merged === placement.commit ? placement : await positionOf(store, placement, pull.head.sha, merged);
  return { proposalId, placement: { ...position, note } };
}

/**
 * GitHub does not say which method it used. A merge commit and a squash each add one commit to the target's own line.
 * A rebase adds a copy of each commit, and `merged` is the last of them.
 */
async function positionOf(
  store: string,
  { series, commit }: Placement,
  head: string,
  merged: string,
): Promise<Omit<Placement, "note">> {
  const originals = await history(store, [head, `^${merged}`]);
  const line = await history(store, ["--first-parent", `--max-count=${originals.length + 1}`, merged]);
  const identities = new Set(originals.map(({ identity }) => identity));
  const firstOther = line.findIndex(({ identity }) => !identities.has(identity));
  const added = line.slice(0, Math.max(1, firstOther));
  const position = { on: added.at(-1)?.on ?? merged, commit: merged };
  if (await isAncestor(store, commit, merged)) {
    return { ...position, series };
  }
  const copies = new Map(added.map((copy) => [copy.identity, copy]));
  const copyOf = new Map(originals.map((original) => [original.commit, copies.get(original.identity)]));
  const moved = series.flatMap((step) => {
    const copy = step.commit === step.on ? undefined : copyOf.get(step.commit);
    return copy ? { id: step.id, on: copy.on, commit: copy.commit } : [];
  });
  return { ...position, series: moved };
}
