import { agentId, SAMPLE } from "../cast";
import type { Story } from "../story";

export const runACommand = {
  goal: {
    title: "Generate the API reference",
    objective: "Write API.md from the comments in src/. The agent is a small program, and uses no model.",
    project_id: SAMPLE,
    agent_id: agentId("generator"),
    settings: { require_tests: true },
  },
  script: [],
} satisfies Story;
