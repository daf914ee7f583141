import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { commitTree, pin } from "@/lib/platform/git/objects";
import { git } from "@/lib/platform/git/run-git";
import { maskedClip } from "@/lib/platform/masking";
import type { Project } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { addedText, flagMarkers } from "./added-text";
import { changedFiles, DIFF_TREE } from "./changed-files";
import { commitMessage } from "./commit-message";
import { flagFiles } from "./flags";
import { passed } from "./gather-evidence";
import { placeOf } from "./proposal";
import { scanSecrets } from "./scan-secrets";
import type { ChangedFile, Evidence, Flag } from "./schema";

export type Work = {
  title: string;
  summary: string;
  baseCommit: string;
  /** A commit that holds the finished files. Its history stays behind. */
  headCommit: string;
  /** Fixes the commit, so that drafting the same work again after a wait names the same one. */
  date: Date;
};

export type Draft = Pick<Proposal, "id" | "title" | "summary" | "baseCommit" | "commit" | "excerpt"> & {
  files: ChangedFile[];
  flags: Flag[];
  evidence: Evidence[];
};

/** Makes the work one commit on its base, and looks it over. It has no evidence yet. Null if the work changes nothing. */
export async function draftProposal(project: Project, work: Work): Promise<Draft | null> {
  const { title, summary, baseCommit, headCommit, date } = work;
  const store = storeOf(project.id);
  const message = commitMessage(title, summary, []);
  const [files, patch, commit] = await Promise.all([
    changedFiles(store, baseCommit, headCommit),
    git([...DIFF_TREE, "--patch", "--full-index", baseCommit, headCommit], { gitDir: store }),
    commitTree(store, { tree: `${headCommit}^{tree}`, parents: [baseCommit], message, date }),
  ]);
  if (files.length === 0) {
    return null;
  }
  const id = newId("proposal");
  await pin(store, `proposals/${id}`, commit);
  const added = addedText(patch);
  const flags = [
    ...(await scanSecrets(added, files)),
    ...flagMarkers(added, files),
    ...flagFiles(files, project.settings),
  ];
  const excerpt = maskedClip(patch, limits.reviewDiffChars);
  return { id, title, summary, baseCommit, commit, excerpt, files, flags, evidence: [] };
}

export type Standing = Pick<Proposal, "branch" | "projectId" | "goalId" | "unitId" | "scripted" | "needsPerson"> & {
  runIds: string[];
};

export async function storeProposal(
  tx: Tx,
  { files, flags, evidence, ...draft }: Draft,
  standing: Standing,
): Promise<Proposal> {
  const proposal = await tx.proposal.create({
    data: {
      ...draft,
      ...standing,
      gate: standing.branch === "staging" ? "task" : "workspace",
      status: passed(evidence) ? "pending" : "checks_failed",
      runIds: JSON.stringify(standing.runIds),
      fileCount: files.length,
      files: JSON.stringify(files),
      flags: JSON.stringify(flags),
      evidence: JSON.stringify(evidence),
    },
  });
  const named = { proposal_id: proposal.id, commit: proposal.commit };
  append(tx, placeOf(proposal), { type: "proposal.created", data: { ...named, files: files.length } });
  if (proposal.status === "checks_failed") {
    append(tx, placeOf(proposal), {
      type: "proposal.status",
      data: { ...named, status: proposal.status, reason: null },
    });
  }
  return proposal;
}
