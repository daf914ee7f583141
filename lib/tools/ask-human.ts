import { z } from "zod";
import { prompt } from "@/lib/base/text";
import { defineTool } from "./tool";

export const askHumanTool = defineTool({
  name: "ask_human",
  description:
    "Asks a person and waits for the answer, which can take hours. Ask only what you cannot find out, and only " +
    "when a wrong guess would be costly. Make the question answerable without seeing your work.",
  input: z.object({ question: prompt }),
  files: "none",
  subject: ({ question }) => question,
  run: ({ question }, context) => context.ask(question),
});
