import { z } from "zod";
import { plural } from "@/lib/base/text";
import { replaceText } from "./replace-text";
import { readTextBytes, writeBytes } from "./text-file";
import { defineTool } from "./tool";
import { confineWritablePath, pathInput } from "./workspace-path";

export const editFileTool = defineTool({
  name: "edit_file",
  description:
    "Replace one passage of an existing text file, and leave the rest as it is. Copy old_text from read_file exactly, " +
    "with its indentation. It must occur just once, so include a neighbouring line or two, or set replace_all to " +
    "change every occurrence. Write line breaks as \\n: a file that uses CRLF keeps it. A failed edit changes nothing.",
  input: z.strictObject({
    path: pathInput,
    old_text: z
      .string()
      .min(1, "Give the text to replace. To create a file, use write_file")
      .describe("The exact text to replace. It is not a pattern"),
    new_text: z.string().describe("The text to put in its place. Leave it empty to delete old_text"),
    replace_all: z.boolean().optional().describe("Replace every occurrence, as for a rename"),
  }),
  files: "writes",
  subject: ({ path }) => path,
  async run({ path, old_text, new_text, replace_all = false }, context) {
    const workspace = await context.workspace();
    const file = await confineWritablePath(workspace.path, path);
    const edit = replaceText(await readTextBytes(file), { oldText: old_text, newText: new_text, all: replace_all });
    await writeBytes(file, edit.bytes);
    return `Edited ${path}: ${plural(edit.count, "replacement")}, from line ${edit.firstLine}.`;
  },
});
