import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import type { ToolContext } from "./tool";

/** Runs git on the workspace's files, and gives what it printed. */
export type GitQuery = (args: string[]) => Promise<string>;

/** Opens the workspace for one tool call. All its queries share one time limit. */
export async function queryGit(context: ToolContext): Promise<{ root: string; query: GitQuery }> {
  const workspace = await context.workspace();
  const deadline = AbortSignal.timeout(limits.searchMs);
  const query: GitQuery = async (args) => {
    const result = await workspace.git(args, AbortSignal.any([context.signal, deadline])).catch((error: unknown) => {
      context.signal.throwIfAborted();
      const late = `This took longer than ${limits.searchMs / 1000} seconds. Use a simpler pattern, or look in one folder.`;
      throw deadline.aborted ? new ReinsError("too_large", late) : error;
    });
    // With 1, grep says that nothing matched.
    if (result.exitCode !== 0 && result.exitCode !== 1) {
      const said = result.stderr.replace(/^fatal: (-e option, )?/, "");
      throw new ReinsError("invalid_input", `Git refused: ${said}. Mend the pattern and try again.`);
    }
    return result.stdout.toString();
  };
  return { root: workspace.path, query };
}

export function namesIn(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
