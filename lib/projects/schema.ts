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

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const apiUrl = z
  .url({ protocol: /^https?$/, error: "Give a URL, such as https://github.example.com/api/v3", abort: true })
  .max(2048)
  .refine((url) => !/[@?#]/.test(url), "Leave out any user, password, ? and #")
  .refine(
    (url) => new URL(url).protocol === "https:" || LOOPBACK.test(new URL(url).hostname),
    "Use https, since the token travels with each request",
  );

export const githubAddress = z.object({ repository: z.string(), api_url: z.string() });

const githubChanges = closedObject({
  repository: z
    .string()
    .trim()
    .regex(/^\w[\w-]*\/(?!\.\.?$)[\w.-]+$/, "Give it as owner/name")
    .optional(),
  api_url: apiUrl.optional(),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{8,4096}$/, "Give the whole token, with no spaces")
    .optional(),
}).describe("What is left out is kept, or else derived from the repository's URL");

export type GitHubChanges = z.infer<typeof githubChanges>;

export const newProject = closedObject({
  id: slug,
  repository,
  target_branch: branch.optional(),
  github: githubChanges.optional(),
  settings: projectSettings.optional(),
});

export type NewProject = z.infer<typeof newProject>;

export const projectChanges = closedObject({
  id: z.string(),
  repository: repository.optional(),
  target_branch: branch.optional(),
  github: githubChanges.nullish(),
  settings: changesTo(projectSettings).optional(),
});

export type ProjectChanges = z.infer<typeof projectChanges>;

export const projectView = z.object({
  id: z.string(),
  repository: z.string(),
  has_credentials: z.boolean(),
  github: githubAddress.nullable().describe("Its token is never shown"),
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
