import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { storeOf } from "@/lib/projects/store";
import { filesOf, loadProposal } from "../proposal";
import { findChange, listChanges } from "./compare";
import { readPatch, readWholePatch } from "./read-patch";
import { changes, commitRange, filePatch, patchQuery, viewedFile, viewedMark } from "./schema";
import { listViewed, markViewed } from "./viewed-files";

const PATCH_TYPE = "text/x-diff";

export const projectDiffOperations = {
  changes: operation("read", {
    method: "GET",
    path: "/projects/{id}/changes",
    summary: "List the files that differ between two commits",
  })
    .input(commitRange)
    .output(changes)
    .handler(async ({ input }) => ({ files: await listChanges(input) })),

  diff: operation("read", {
    method: "GET",
    path: "/projects/{id}/diff",
    summary: "Read how one file differs between two commits",
  })
    .input(patchQuery)
    .output(filePatch)
    .handler(async ({ input }) => readPatch(storeOf(input.id), await findChange(input, input.path), input.context)),
};

export const proposalDiffOperations = {
  changes: operation("read", { method: "GET", path: "/proposals/{id}/changes", summary: "List a proposal's files" })
    .input(byId)
    .output(changes)
    .handler(async ({ input }) => ({ files: filesOf(await loadProposal(db(), input.id)) })),

  diff: operation("read", { method: "GET", path: "/proposals/{id}/diff", summary: "Download a proposal as a patch" })
    .input(byId)
    .output(z.file().mime(PATCH_TYPE))
    .handler(async ({ input }) => {
      const { id, projectId, baseCommit, commit } = await loadProposal(db(), input.id);
      const patch = await readWholePatch(storeOf(projectId), baseCommit, commit);
      return new File([patch], `${id}.diff`, { type: PATCH_TYPE });
    }),

  viewed: operation("read", {
    method: "GET",
    path: "/proposals/{id}/viewed",
    summary: "List the files that you have marked as viewed",
  })
    .input(byId)
    .output(z.object({ files: z.array(viewedFile) }))
    .handler(async ({ input, context }) => ({ files: await listViewed(context.actor.id, input.id) })),

  markViewed: operation("read", {
    method: "PUT",
    path: "/proposals/{id}/viewed",
    summary: "Mark a file as viewed by you, or take the mark off",
  })
    .input(viewedMark)
    .output(viewedFile.extend({ viewed: z.boolean() }))
    .handler(async ({ input, context }) => {
      await markViewed(context.actor.id, input);
      return input;
    }),
};
