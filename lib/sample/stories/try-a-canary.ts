import { stringify } from "yaml";
import type { Actor } from "@/lib/access/actor";
import { saveAgent } from "@/lib/agents/save-agent";
import { followEvents } from "@/lib/platform/events/follow";
import { setCanary } from "@/lib/releases/canary/set-canary";
import { promote } from "@/lib/releases/promote";
import { startReleaseRun } from "@/lib/releases/release-runs";
import { takeSnapshot } from "@/lib/releases/snapshot";
import { startSingleRun } from "@/lib/runs/single-runs";
import { runStates } from "@/lib/runs/states";
import { agentId, modelOf, SAMPLE } from "../cast";
import { type Story, scene } from "../story";

const id = agentId("triager");

const FIRST_PROMPT = "Label the report as a bug, a feature or a question.\n";
const SECOND_PROMPT = `${FIRST_PROMPT}A report that is too vague to place is a question.\n`;

/** The second release has a model of its own, which is how the script tells the two apart. */
const SECOND_MODEL = `${modelOf("triager")}-2`;

const VAGUE = "It does not work.";

const labels = {
  "ordinal(11) gives 11st.": "bug",
  "Please add a way to spell out numbers.": "feature",
  "Does list use the Oxford comma?": "question",
};

/** Enough to draw the charts, and far too few for a verdict. */
const ROUNDS = 4;

async function release(actor: Actor, model: string, system_prompt: string): Promise<string> {
  const yaml = stringify({
    id,
    name: "Sample triager",
    description: "Labels reports. A new version of it is on trial as a canary.",
    llm: { provider: SAMPLE, model },
    system_prompt,
    mission: {
      goal: "Give each report one label.",
      acceptance: [{ id: "gives-label", type: "output_regex", value: "^Label: (bug|feature|question)$" }],
    },
  });
  await saveAgent(actor, { id, yaml, sample: true });
  return (await takeSnapshot(actor, id)).id;
}

/** A run that takes longer than this leaves the canary's gate closed, which fails the load. */
const WAIT_MS = 60_000;

async function endOf(runId: string): Promise<void> {
  for await (const event of followEvents(runId, 0, AbortSignal.timeout(WAIT_MS))) {
    if (event.type === "run.status" && !runStates.open.some((status) => status === event.data.status)) {
      return;
    }
  }
}

async function perform(actor: Actor): Promise<void> {
  const first = await release(actor, modelOf("triager"), FIRST_PROMPT);
  await promote(actor, { id: first, override_reason: "The sample needs a stable release to compare its canary with." });
  const second = await release(actor, SECOND_MODEL, SECOND_PROMPT);
  for (const kind of ["simulation", "candidate_run"] as const) {
    const run = await startReleaseRun(actor, { id: second, input: VAGUE }, kind);
    await endOf(run.id);
  }
  await setCanary(actor, { id: second });
  const inputs = Array.from({ length: ROUNDS }, () => [...Object.keys(labels), VAGUE]).flat();
  await Promise.all(inputs.map((input) => startSingleRun(actor, { agent_id: id, input, simulation: false })));
}

const agreed = Object.entries(labels).map(([report, label]) => scene("triager", report, [{ text: `Label: ${label}` }]));

export const tryACanary: Story = {
  perform,
  script: [
    ...agreed,
    scene("triager", VAGUE, [{ text: "I cannot tell." }]),
    ...[...agreed, scene("triager", VAGUE, [{ text: "Label: question" }])].map((one) => ({
      ...one,
      model: SECOND_MODEL,
    })),
  ],
};
