import { z } from "zod";
import { spellDuration } from "@/lib/base/durations";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { defineTool } from "./tool";

export const shellTool = defineTool({
  name: "shell",
  description:
    "Runs a shell command in the repository's root and returns its output. Each command starts afresh: no variable, " +
    "folder or background process carries over. There is no terminal, and the network is closed except for the " +
    `project's allowed hosts. A command is ended after ${spellDuration(limits.commandMs)}.`,
  input: z.object({ command: z.string().regex(/^[^\0]+$/, "Give a command, with no NUL character") }),
  files: "writes",
  subject: ({ command }) => command,
  async run({ command }, context) {
    const { exitCode, output, timedOut } = await context.runCommand(command);
    if (exitCode === 0) {
      return output || "The command succeeded and printed nothing.";
    }
    const ending = timedOut ? "ran out of time" : `failed with exit code ${exitCode ?? "unknown"}`;
    throw new ReinsError("conflict", `The command ${ending}.\n${output}`);
  },
});
