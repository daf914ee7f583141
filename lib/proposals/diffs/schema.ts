import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { commitId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { queryInteger } from "@/lib/base/pages";
import { changedEntry, changedFile } from "../schema";

/** The modes that git gives to the entries of a tree. */
export const modes = { absent: "000000", file: "100644", executable: "100755", link: "120000", submodule: "160000" };

export const USUAL_CONTEXT = 3;

/** No file that can be shown has more lines than this. */
export const WHOLE_FILE = limits.diffFileBytes;

export const commitRange = closedObject({ id: z.string(), from: commitId, to: commitId });

export type CommitRange = z.output<typeof commitRange>;

export const changes = z.object({ files: z.array(changedFile) });

export const patchQuery = closedObject({
  ...commitRange.shape,
  path: z.string().describe("As the list of changed files spells it"),
  context: queryInteger(0, WHOLE_FILE).default(USUAL_CONTEXT).describe("Unchanged lines around each change"),
});

export const filePatch = changedEntry.extend({
  kind: z.enum(["text", "binary", "too_large", "submodule"]),
  patch: z.string().describe("The hunks, from the first @@ on. Empty when there are no lines to show"),
  old_bytes: z.int().nullable().describe("Set for a binary or too large file"),
  bytes: z.int().nullable(),
});

export type FilePatch = z.infer<typeof filePatch>;

export const viewedFile = z.object({ path: z.string(), blob: z.string() });

export type ViewedFile = z.infer<typeof viewedFile>;

export const viewedMark = closedObject({
  id: z.string(),
  path: z.string(),
  blob: commitId.describe("The version that was read. The mark counts for as long as the file stays at it"),
  viewed: z.boolean().default(true),
});

export type ViewedMark = z.output<typeof viewedMark>;
