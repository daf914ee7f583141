import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Project as ProjectRow } from "@/prisma/generated/client";
import { createProject } from "./create-project";
import { githubAddressOf, loadProject, projectRow } from "./project";
import { removeProject } from "./remove-project";
import { newProject, type ProjectView, projectChanges, projectView, setupReport, suggestions } from "./schema";
import { projectSettings } from "./settings";
import { suggestSettings } from "./suggestions/suggest-settings";
import { testSetup } from "./test-setup";
import { updateProject } from "./update-project";

function viewOf(row: ProjectRow): ProjectView {
  return {
    id: row.id,
    repository: row.repository,
    has_credentials: row.credentials !== null,
    github: githubAddressOf(row),
    target_branch: row.targetBranch,
    settings: fromJson(projectSettings, row.settings),
    sample: row.sample,
    created_at: row.createdAt.toISOString(),
  };
}

export const projectOperations = {
  list: operation("read", { method: "GET", path: "/projects", summary: "List projects" })
    .input(pageQuery)
    .output(pageOf(projectView))
    .handler(async ({ input }) => toPage(await db().project.findMany(pageWindow(input, "asc", {})), input, viewOf)),

  get: operation("read", { method: "GET", path: "/projects/{id}", summary: "Get a project" })
    .input(byId)
    .output(projectView)
    .handler(async ({ input }) => viewOf(await projectRow(db(), input.id))),

  create: operation("projects.manage", {
    method: "POST",
    path: "/projects",
    summary: "Add a git repository as a project",
    successStatus: 201,
  })
    .input(newProject)
    .output(projectView)
    .handler(async ({ input, context }) => {
      await createProject(context.actor, input);
      return viewOf(await projectRow(db(), input.id));
    }),

  update: operation("projects.manage", {
    method: "PATCH",
    path: "/projects/{id}",
    summary: "Change a project's repository, target branch or settings",
  })
    .input(projectChanges)
    .output(projectView)
    .handler(async ({ input, context }) => {
      await updateProject(context.actor, input);
      return viewOf(await projectRow(db(), input.id));
    }),

  remove: operation("projects.manage", {
    method: "DELETE",
    path: "/projects/{id}",
    summary: "Remove a project, leaving its repository alone",
  })
    .input(byId)
    .output(z.object({ id: z.string() }))
    .handler(async ({ input, context }) => {
      await removeProject(context.actor, input.id);
      return input;
    }),

  suggest: operation("projects.manage", {
    method: "GET",
    path: "/projects/{id}/suggestions",
    summary: "Suggest settings that make a project build",
  })
    .input(byId)
    .output(suggestions)
    .handler(async ({ input }) => ({ settings: await suggestSettings(await loadProject(db(), input.id)) })),

  testSetup: operation("projects.manage", {
    method: "POST",
    path: "/projects/{id}/test-setup",
    summary: "Run a project's set-up, build and test commands in a workspace",
  })
    .input(byId)
    .output(setupReport)
    .handler(async ({ input, signal }) => testSetup(await loadProject(db(), input.id), signal)),
};
