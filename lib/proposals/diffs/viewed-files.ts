import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { pathsOf } from "../changed-files";
import { filesOf, loadProposal } from "../proposal";
import type { ViewedFile, ViewedMark } from "./schema";

/** Marks belong to the unit, so they carry over to its next proposal. */
export async function listViewed(userId: string, proposalId: string): Promise<ViewedFile[]> {
  const { unitId } = await loadProposal(db(), proposalId);
  return db().viewedFile.findMany({ where: { unitId, userId }, select: { path: true, blob: true } });
}

export async function markViewed(userId: string, { id, path, blob, viewed }: ViewedMark): Promise<void> {
  const { unitId } = await loadProposal(db(), id);
  // A file that only an earlier revision touched still shows among the changes since that revision.
  const revisions = await db().proposal.findMany({
    where: { unitId },
    orderBy: { id: "desc" },
    select: { files: true },
  });
  if (!revisions.some((revision) => filesOf(revision).flatMap(pathsOf).includes(path))) {
    throw new ReinsError("not_found", "path: No revision of this proposal changes that file. Take it from `files`.");
  }
  const key = { unitId, userId, path };
  await transact(async (tx) => {
    await tx.viewedFile.deleteMany({ where: key });
    if (viewed) {
      await tx.viewedFile.create({ data: { ...key, blob } });
    }
  });
}
