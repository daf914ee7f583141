import { raisedSignal } from "@/lib/base/steering";
import { defineTool } from "./tool";

export const raiseSignalTool = defineTool({
  name: "raise_signal",
  description:
    "Tells the coordinator of a fault in another task's work, or of a risk that the reviewers should know. " +
    "The coordinator decides what follows. Go on with your own task afterwards.",
  input: raisedSignal,
  files: "none",
  subject: ({ feedback }) => feedback,
  async run(signal, context) {
    context.raise(signal);
    return "The coordinator has the signal.";
  },
});
