import { agentVerdict } from "@/lib/base/steering";
import { defineTool } from "./tool";

export const submitReviewTool = defineTool({
  name: "submit_review",
  description: "Hands in your verdict and ends the review. A verdict given any other way does not count.",
  input: agentVerdict,
  files: "none",
  subject: ({ verdict }) => verdict,
  run: async ({ verdict, notes }) => `${verdict}: ${notes}`,
});
