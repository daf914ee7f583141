import { z } from "zod";
import { plural } from "@/lib/base/text";
import { writeBytes } from "./text-file";
import { defineTool } from "./tool";
import { confineWritablePath, pathInput } from "./workspace-path";

export const writeFileTool = defineTool({
  name: "write_file",
  description:
    "Create a text file in the repository, or replace all of an existing one. Missing folders are created. " +
    "To change part of a file, use edit_file: it is cheaper and cannot lose the rest. " +
    "To move or delete a file, or to make one executable, use the shell.",
  input: z.strictObject({
    path: pathInput,
    content: z.string().describe("The whole file, written exactly as given. End it with a line break"),
  }),
  files: "writes",
  subject: ({ path }) => path,
  async run({ path, content }, context) {
    const workspace = await context.workspace();
    const bytes = Buffer.from(content);
    const outcome = await writeBytes(await confineWritablePath(workspace.path, path), bytes);
    return `${outcome === "created" ? "Created" : "Replaced"} ${path} (${plural(bytes.length, "byte")}).`;
  },
});
