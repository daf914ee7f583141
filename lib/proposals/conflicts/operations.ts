import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { found } from "@/lib/base/errors";
import { byId, optionalId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { git, gitBytes } from "@/lib/platform/git/run-git";
import { maskSecrets } from "@/lib/platform/masking";
import { storeOf } from "@/lib/projects/store";
import { ConflictStatus } from "@/prisma/generated/enums";
import { entriesOf, type LoadedConflict, loadConflict } from "./conflict";
import { type ConflictEntry, type ConflictFile, type ConflictView, conflictFile, conflictView } from "./schema";

export function showConflict({ proposal, ...conflict }: LoadedConflict): ConflictView {
  return {
    id: conflict.id,
    kind: proposal.branch === "staging" ? "task" : proposal.branch,
    status: conflict.status,
    paths: entriesOf(conflict).map(({ path }) => path),
    title: proposal.title,
    project_id: proposal.projectId,
    goal_id: proposal.goalId,
    proposal_id: proposal.id,
    scripted: proposal.scripted,
    base_commit: proposal.baseCommit,
    branch_commit: conflict.tip,
    proposal_commit: proposal.commit,
    unit_id: conflict.unitId,
    can_restart: conflict.restartable,
    taken_by: conflict.takenBy,
    created_at: conflict.createdAt.toISOString(),
  };
}

/** Null unless the text could be edited and sent back with no byte lost, and no secret shown. */
async function editableText(gitDir: string, blob: string): Promise<string | null> {
  if (Number(await git(["cat-file", "-s", blob], { gitDir })) > limits.diffFileBytes) {
    return null;
  }
  const bytes = await gitBytes(["cat-file", "blob", blob], { gitDir });
  const text = bytes.toString();
  return isUtf8(bytes) && !bytes.includes(0) && maskSecrets(text) === text ? text : null;
}

async function readSides(conflict: LoadedConflict, entry: ConflictEntry): Promise<ConflictFile> {
  const store = storeOf(conflict.proposal.projectId);
  const read = async (version: ConflictEntry["base"]): Promise<ConflictFile["base"]> => ({
    exists: version !== null,
    text: version?.mode.startsWith("100") ? await editableText(store, version.blob) : null,
  });
  const [base, branch, proposal] = await Promise.all([read(entry.base), read(entry.branch), read(entry.proposal)]);
  const editable = [branch, proposal].every(({ exists, text }) => !exists || text !== null);
  const isMarked = editable && branch.exists && proposal.exists;
  const merged = isMarked
    ? await editableText(store, `${conflict.markedCommit}:${entry.path}`)
    : (proposal.text ?? branch.text);
  return { path: entry.path, editable, base, branch, proposal, merged: editable ? merged : null };
}

export const conflictOperations = {
  list: operation("read", { method: "GET", path: "/conflicts", summary: "List conflicts, newest first" })
    .input(pageQuery.extend({ project_id: optionalId, goal_id: optionalId, status: z.enum(ConflictStatus).optional() }))
    .output(pageOf(conflictView))
    .handler(async ({ input }) => {
      const filter = { status: input.status, projectId: input.project_id, proposal: { goalId: input.goal_id } };
      return toPage(
        await db().conflict.findMany({ ...pageWindow(input, "desc", filter), include: { proposal: true } }),
        input,
        showConflict,
      );
    }),

  get: operation("read", { method: "GET", path: "/conflicts/{id}", summary: "Read a conflict" })
    .input(byId)
    .output(conflictView)
    .handler(async ({ input }) => showConflict(await loadConflict(db(), input.id))),

  file: operation("read", {
    method: "GET",
    path: "/conflicts/{id}/file",
    summary: "Read the three versions of a conflicted file",
  })
    .input(byId.extend({ path: z.string() }))
    .output(conflictFile)
    .handler(async ({ input: { id, path } }) => {
      const conflict = await loadConflict(db(), id);
      return readSides(
        conflict,
        found(
          entriesOf(conflict).find((entry) => entry.path === path),
          "conflicted file",
          path,
        ),
      );
    }),
};
