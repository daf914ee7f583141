import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { slug } from "@/lib/base/ids";
import { changesTo, projectSettings } from "./settings";

const repository = z
  .string()
  .trim()
  .max(4096)
  .regex(/^\P{Cc}+$/u, "Give a path or a git URL, on one line");

const branch = z
  .string()
  .trim()
  .max(255)
  .regex(/^(?!-)[^\p{Cc} ~^:?*[\\]+$/u, "Give the name of a branch, such as main");

export const newProject = closedObject({
  id: slug,
  repository,
  target_branch: branch.optional(),
  settings: projectSettings.optional(),
});

export type NewProject = z.infer<typeof newProject>;

export const projectChanges = closedObject({
  id: z.string(),
  repository: repository.optional(),
  target_branch: branch.optional(),
  settings: changesTo(projectSettings).optional(),
});

export type ProjectChanges = z.infer<typeof projectChanges>;

export const projectView = z.object({
  id: z.string(),
  repository: z.string(),
  has_credentials: z.boolean(),
  target_branch: z.string(),
  settings: projectSettings,
  sample: z.boolean(),
  created_at: z.iso.datetime(),
});

export type ProjectView = z.infer<typeof projectView>;

export const suggestions = z.object({ settings: projectSettings });

const setupStep = z.object({
  kind: z.enum(["setup", "build", "test"]),
  command: z.string(),
  exit_code: z.number().nullable(),
  output: z.string(),
  duration_ms: z.number(),
});

export type SetupStep = z.infer<typeof setupStep>;

export const setupReport = z.object({ ok: z.boolean(), steps: z.array(setupStep) });

export type SetupReport = z.infer<typeof setupReport>;
