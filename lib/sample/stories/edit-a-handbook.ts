import { stringify } from "yaml";
import { saveAgent } from "@/lib/agents/save-agent";
import { transact } from "@/lib/platform/db/transact";
import { startSingleRun } from "@/lib/runs/single-runs";
import { agentId, modelOf, SAMPLE } from "../cast";
import { addSampleDocument, DOCUMENT } from "../document";
import { call, type Story, scene, summary } from "../story";

const input = "Releases now go out on Tuesdays, and need a second reviewer. Bring the handbook up to date.";

const BEFORE = `# Team handbook

## Releases

Releases go out on Fridays.
One reviewer approves the release notes.

## Support

Answer each bug report within two working days.
`;

const AFTER = BEFORE.replace("Fridays", "Tuesdays").replace("One reviewer approves", "Two reviewers approve");

const clerk = {
  id: agentId("clerk"),
  name: "Sample clerk",
  description: "Prepares edits to documents outside git, for a person to apply.",
  llm: { provider: SAMPLE, model: modelOf("clerk") },
  system_prompt: "Read a resource before you prepare a change to it. Never say that a change has been made.",
  tools: ["read_resource", "prepare_change"],
  mission: {
    goal: "Keep the handbook current, and write nothing unreviewed.",
    acceptance: [{ id: "prepares-a-change", type: "required_tool", tool: "prepare_change" }],
  },
};

const change = { title: "Move releases to Tuesdays", steps: [{ resource_id: DOCUMENT, text: AFTER }] };

export const editAHandbook: Story = {
  async perform(actor) {
    await transact((tx) => addSampleDocument(tx, BEFORE));
    await saveAgent(actor, { id: clerk.id, yaml: stringify(clerk, { lineWidth: 0 }), replaces: null, sample: true });
    await startSingleRun(actor, { agent_id: clerk.id, input, simulation: false });
  },
  script: [
    scene("clerk", input, [
      { text: "I will read the handbook first.", tool_calls: [call("read_resource", { resource_id: DOCUMENT })] },
      { text: "Two lines need to change.", tool_calls: [call("prepare_change", change)] },
      {
        ...summary("I prepared the edit, and wrote nothing. A person can apply it, and undo it, in Safe Undo."),
        if_failed: summary("Reins refused the edit, so I prepared nothing.").text,
      },
    ]),
  ],
};
