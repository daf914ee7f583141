import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { commitTree, pin } from "@/lib/platform/git/objects";
import { git } from "@/lib/platform/git/run-git";
import { maskedClip } from "@/lib/platform/masking";
import type { Conflict } from "@/prisma/generated/client";
import { DIFF_TREE } from "../changed-files";
import type { Change } from "../landing/merge";
import type { ConflictEntry } from "./schema";

export type ConflictDraft = Pick<Conflict, "id" | "tip" | "markedCommit" | "excerpt"> & { entries: ConflictEntry[] };

const EXCERPT_PATHS = 100;

/** Keeps all that the three ways forward need, so that choosing one takes no git. */
export async function draftConflict(
  store: string,
  change: Change,
  tip: string,
  { tree, entries }: { tree: string; entries: ConflictEntry[] },
): Promise<ConflictDraft> {
  const id = newId("conflict");
  const paths = entries.slice(0, EXCERPT_PATHS).map(({ path }) => path);
  const [markedCommit, patch] = await Promise.all([
    commitTree(store, { tree, parents: [tip], message: "A merge with conflicts" }),
    git([...DIFF_TREE, "--patch", change.baseCommit, tip, "--", ...paths], { gitDir: store }),
  ]);
  await pin(store, `conflicts/${id}`, markedCommit);
  return { id, tip, markedCommit, entries, excerpt: maskedClip(patch, limits.reviewDiffChars) };
}
