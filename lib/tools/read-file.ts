import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { plural } from "@/lib/base/text";
import { maskSecrets } from "@/lib/platform/masking";
import { linesThatFit, RESULT_CHARS } from "./result-lines";
import { readTextBytes } from "./text-file";
import { defineTool } from "./tool";
import { confinePath, pathInput } from "./workspace-path";

export const readFileTool = defineTool({
  name: "read_file",
  description:
    "Read a text file in the repository. The text comes back as it is, with no line numbers, so you can copy from it " +
    "into edit_file. A long file comes in parts, and a closing note in square brackets gives the offset of the next. " +
    "To see the code around a search result, pass offset and limit. Read a file before you change it.",
  input: z.strictObject({
    path: pathInput,
    offset: z.int().min(1).optional().describe("The line to start at. The first line is 1"),
    limit: z.int().min(1).optional().describe("The most lines to read. Leave it out to get as many as fit"),
  }),
  files: "reads",
  subject: ({ path }) => path,
  async run({ path, offset = 1, limit = Number.POSITIVE_INFINITY }, context) {
    const workspace = await context.workspace();
    const bytes = await readTextBytes(await confinePath(workspace.path, path));
    // Masked first, because a part could end in the middle of a secret.
    const text = maskSecrets(new TextDecoder().decode(bytes));
    return text === "" ? "[The file is empty.]" : excerpt(text, offset, limit);
  },
});

function excerpt(text: string, offset: number, limit: number): string {
  const lines = text.replace(/\n$/, "").split("\n");
  const first = lines[offset - 1];
  if (first === undefined) {
    throw new ReinsError("invalid_input", `offset: The file has ${plural(lines.length, "line")}. Start within them.`);
  }
  const shown = linesThatFit(lines.slice(offset - 1, offset - 1 + limit));
  if (shown.length === lines.length) {
    return text;
  }
  const last = offset + Math.max(shown.length, 1) - 1;
  const onward = last < lines.length ? ` Continue with offset ${last + 1}.` : "";
  if (shown.length === 0) {
    const start = first.slice(0, RESULT_CHARS).toWellFormed();
    return `${start}\n[Line ${offset} has ${first.length} characters and is cut here. Use the shell for the rest.${onward}]`;
  }
  return `${shown.join("\n")}\n[Lines ${offset} to ${last} of ${lines.length}.${onward}]`;
}
