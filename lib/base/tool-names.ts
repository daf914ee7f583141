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

/** How a planner or a reviewer hands in its answer. These come with the role, whatever the definition grants. */
export const answerToolNames = ["submit_plan", "submit_review"] as const;
