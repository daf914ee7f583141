import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { promptText } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { loadChange, withSteps } from "./change";
import { dismissChange } from "./dismiss-change";
import { createResource, removeResource, updateResource } from "./edit-resource";
import { executeChange } from "./execute-change";
import { draftChange, storeChange } from "./prepare-change";
import { previewChange } from "./preview-change";
import { readStep } from "./read-step";
import { loadResource } from "./resource";
import {
  changeAction,
  changeQuery,
  changeSummary,
  changeView,
  newChange,
  newResource,
  previewView,
  reading,
  resourceChanges,
  resourceContent,
  resourceView,
} from "./schema";
import { readContent, showChange, toResourceView, toSummary } from "./views";

export const resourceOperations = {
  list: operation("read", { method: "GET", path: "/undo/resources", summary: "List what Safe Undo covers" })
    .input(pageQuery)
    .output(pageOf(resourceView))
    .handler(async ({ input }) =>
      toPage(await db().resource.findMany(pageWindow(input, "asc", {})), input, toResourceView),
    ),

  get: operation("read", { method: "GET", path: "/undo/resources/{id}", summary: "Get a resource" })
    .input(byId)
    .output(resourceView)
    .handler(async ({ input }) => toResourceView(await loadResource(db(), input.id))),

  read: operation("changes.prepare", {
    method: "GET",
    path: "/undo/resources/{id}/content",
    summary: "Read what a resource holds now",
  })
    .input(byId)
    .output(resourceContent)
    .handler(async ({ input }) => readContent(await loadResource(db(), input.id))),

  create: operation("tools.manage", {
    method: "POST",
    path: "/undo/resources",
    summary: "Register a record or a document, once it has been read with a strong ETag",
    successStatus: 201,
  })
    .input(newResource)
    .output(resourceView)
    .handler(async ({ context, input }) => toResourceView(await createResource(context.actor, input))),

  update: operation("tools.manage", {
    method: "PATCH",
    path: "/undo/resources/{id}",
    summary: "Change a resource's fields or credential",
  })
    .input(resourceChanges)
    .output(resourceView)
    .handler(async ({ context, input }) => toResourceView(await updateResource(context.actor, input))),

  remove: operation("tools.manage", {
    method: "DELETE",
    path: "/undo/resources/{id}",
    summary: "Remove a resource, after which its changes cannot be undone",
  })
    .input(byId)
    .output(resourceView)
    .handler(async ({ context, input }) => toResourceView(await removeResource(context.actor, input.id))),
};

export const changeOperations = {
  list: operation("read", { method: "GET", path: "/undo/changes", summary: "List changes, newest first" })
    .input(changeQuery)
    .output(pageOf(changeSummary))
    .handler(async ({ input }) => {
      const window = pageWindow(input, "desc", { status: input.status, runId: input.run_id });
      return toPage(await db().change.findMany({ ...window, include: withSteps }), input, toSummary);
    }),

  get: operation("read", { method: "GET", path: "/undo/changes/{id}", summary: "Get a change with its receipts" })
    .input(byId)
    .output(changeView)
    .handler(({ input }) => showChange(input.id)),

  create: operation("changes.prepare", {
    method: "POST",
    path: "/undo/changes",
    summary: "Prepare a change, which writes nothing",
    successStatus: 201,
  })
    .input(newChange)
    .output(changeView)
    .handler(async ({ context: { actor }, input }) => {
      const { id } = await storeChange(await draftChange(input), { preparedBy: actor.name }, actor);
      return showChange(id);
    }),

  compare: operation("changes.prepare", {
    method: "GET",
    path: "/undo/changes/{id}/comparison",
    summary: "Compare each step of a change with what its source holds now",
  })
    .input(byId)
    .output(z.object({ steps: z.array(reading) }))
    .handler(async ({ input }) => {
      const { steps } = await loadChange(db(), input.id);
      return { steps: await Promise.all(steps.map(readStep)) };
    }),

  preview: operation("changes.prepare", {
    method: "POST",
    path: "/undo/changes/{id}/preview",
    summary: "Read the sources again, and get a short-lived token for that exact state",
  })
    .input(byId.extend({ action: changeAction }))
    .output(previewView)
    .handler(({ input }) => previewChange(input.id, input.action)),

  execute: operation("changes.decide", {
    method: "POST",
    path: "/undo/changes/{id}/execute",
    summary: "Confirm a preview. Sending its token again writes nothing",
  })
    .input(byId.extend({ token: z.string() }))
    .output(changeView)
    .handler(async ({ context, input: { id, token } }) => {
      await executeChange(context.actor, id, token);
      return showChange(id);
    }),

  dismiss: operation("changes.decide", {
    method: "POST",
    path: "/undo/changes/{id}/dismiss",
    summary: "Leave a change as it is, and take it out of the inbox",
  })
    .input(byId.extend({ notes: promptText.trim().optional() }))
    .output(changeView)
    .handler(async ({ context, input: { id, notes } }) => {
      await dismissChange(context.actor, id, notes);
      return showChange(id);
    }),
};
