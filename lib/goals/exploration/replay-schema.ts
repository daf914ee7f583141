import { z } from "zod";
import { byId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { pageOf, pageQuery } from "@/lib/base/pages";
import { stepView } from "@/lib/runs/schema";

export const trajectoryStep = stepView.extend({
  run_id: z.string().describe("The run that took it, which may be one that this run continues"),
  base_commit: z.string().nullable().describe("The base of that run"),
});

export type TrajectoryStep = z.infer<typeof trajectoryStep>;

const NOT_A_NAME = /(^|\/)\.{0,2}(\/|$)|\0/;

export const filesQuery = z.strictObject({
  ...byId.shape,
  path: z
    .string()
    .max(4096)
    .refine((path) => path === "" || !NOT_A_NAME.test(path), "Give a path from the root, such as src/index.js")
    .default("")
    .describe("A folder or a file. Leave it out for the root"),
  cursor: z
    .string()
    .regex(/^\d{0,9}$/, "Give the next_cursor of the page before")
    .optional(),
  limit: pageQuery.shape.limit.unwrap().default(limits.pageSize),
});

export type FilesQuery = z.output<typeof filesQuery>;

const folderEntry = z.object({
  name: z.string(),
  kind: z.enum(["folder", "file", "link", "submodule"]),
  bytes: z.int().nullable(),
});

export type FolderEntry = z.infer<typeof folderEntry>;

export const contents = z.discriminatedUnion("kind", [
  pageOf(folderEntry).extend({ kind: z.literal("folder") }),
  z.object({ kind: z.enum(["text", "link"]), bytes: z.int(), text: z.string().describe("For a link, its target") }),
  z.object({ kind: z.enum(["binary", "too_large"]), bytes: z.int() }),
  z.object({ kind: z.literal("submodule"), commit: z.string() }),
]);

export type Contents = z.infer<typeof contents>;
