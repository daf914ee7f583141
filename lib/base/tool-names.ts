/** The tools that a definition can grant or withhold. */
export const toolNames = [
  "read_file",
  "list_files",
  "search",
  "write_file",
  "edit_file",
  "shell",
  "ask_human",
  "raise_signal",
] as const;

/** These reach outside git, so an agent has them only when its `tools` names them. */
export const outsideToolNames = ["read_resource", "prepare_change"] as const;

const MCP_TOOL_NAME = /^[a-z][a-z0-9-]*__[\w-]+$/;

/** Whether a name has the form SERVER__TOOL. A server's id has no underscore, so the first two divide it. */
export function isMcpToolName(name: string): boolean {
  return MCP_TOOL_NAME.test(name);
}

/** How a planner or a reviewer hands in its answer. These come with the role, whatever the definition grants. */
export const answerToolNames = ["submit_plan", "submit_review"] as const;
