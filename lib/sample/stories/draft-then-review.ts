import { agentId } from "../cast";
import { type Story, scene, summary, taskHeading } from "../story";

const budget = { max_cost_usd: 0.25, max_duration_ms: 120_000 };

const draft = {
  id: "draft",
  title: "Draft the release notes",
  agent_id: agentId("writer"),
  prompt: "Write release notes from the facts in the objective. List what they leave out under Open questions.",
  depends_on: [],
  budget,
};

const review = {
  id: "review",
  title: "Check the draft",
  agent_id: agentId("editor"),
  prompt: "Check each statement in the draft against the facts, and give a verdict.",
  depends_on: [draft.id],
  budget,
};

export const draftThenReview: Story = {
  goal: {
    title: "Write release notes, then check them",
    objective:
      "Announce plainly 1.0 from these facts alone: `list` joins words into a sentence, `ordinal` turns 22 into " +
      "22nd, it has no dependencies, and no release date is set.",
    budget: { max_cost_usd: 0.5, max_duration_ms: 300_000 },
    tasks: [draft, review],
  },
  script: [
    scene("writer", taskHeading(draft), [
      summary(`plainly 1.0 turns numbers and lists into plain English.

## Highlights

- \`list\` joins words as a sentence would: tea, toast and jam.
- \`ordinal\` turns 22 into 22nd.
- It has no dependencies.

## Open questions

- When will it be released?`),
    ]),
    scene("editor", taskHeading(review), [
      summary(`Each of the three highlights is among the facts. The draft asks for the release date, and does not invent one.

Verdict: ready.

Whether the notes help a newcomer is not for an agent to say. This run's proof stays unverified, and a person can attest to that claim there.`),
    ]),
  ],
};
