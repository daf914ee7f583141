import path from "node:path";
import type { Actor } from "@/lib/access/actor";
import { saveAgent } from "@/lib/agents/save-agent";
import { ReinsError } from "@/lib/base/errors";
import { startGoal } from "@/lib/coordinator/controls/goal-controls";
import { createDraft } from "@/lib/goals/drafts";
import { updateGoal } from "@/lib/goals/goal";
import type { NewGoal } from "@/lib/goals/schema";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { createProject } from "@/lib/projects/create-project";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { defaultSettings, type ProjectSettings } from "@/lib/projects/settings";
import { startSingleRun } from "@/lib/runs/single-runs";
import { agentId, cast, parts, SAMPLE } from "./cast";
import { LIBRARY_TESTS } from "./library";
import { connectNoticeboard } from "./noticeboard";
import { removeSample } from "./remove-sample";
import { createRepository, repositoryPath } from "./repository";
import { readState, writeState } from "./state";
import { opening, sampleScript, stories } from "./stories";

/** Returns the goal that it started. */
export async function loadSample(actor: Actor): Promise<string> {
  const { openingId } = await readState(db());
  if (openingId) {
    return openingId;
  }
  await refuseTakenIds();
  // A crash may have cut an earlier load or removal short.
  await removeSample(actor);
  try {
    await setStage(actor);
    return await addStories(actor);
  } catch (error) {
    await removeSample(actor);
    throw error;
  }
}

async function refuseTakenIds(): Promise<void> {
  const select = { id: true };
  const own = {
    project: await db().project.findMany({ where: { id: SAMPLE, sample: false }, select }),
    provider: await db().provider.findMany({ where: { id: SAMPLE, kind: { not: "scripted" } }, select }),
    agent: await db().agent.findMany({ where: { id: { in: parts.map(agentId) }, sample: false }, select }),
  };
  const taken = Object.entries(own).flatMap(([kind, rows]) => rows.map(({ id }) => `your ${kind} "${id}"`));
  if (taken.length > 0) {
    throw new ReinsError(
      "conflict",
      `The sample needs the id of ${new Intl.ListFormat("en").format(taken)}, and replaces nothing of yours. Free the id, or load the sample in another data folder.`,
    );
  }
}

/** States every goal setting, so that the instance's own can neither change a story nor bring in a paid model. */
async function projectSettings(): Promise<ProjectSettings> {
  const { rai_agent_id, rubberduck_agent_id } = await loadInstanceSettings(db());
  return {
    ...defaultSettings,
    worker_agent_id: agentId("coder"),
    planner_agent_id: agentId("planner"),
    reviewer_agent_id: agentId("reviewer"),
    reconciler_agent_id: agentId("reconciler"),
    rai_agent_id: rai_agent_id && agentId("reviewer"),
    rubberduck_agent_id: rubberduck_agent_id && agentId("reviewer"),
    test_command: LIBRARY_TESTS,
    protected_paths: ["package.json"],
    // A version manager keeps Node in the home folder, which the sandbox hides.
    readable_paths: [path.dirname(process.execPath)],
  };
}

async function setStage(actor: Actor): Promise<void> {
  await createRepository();
  await connectNoticeboard(actor);
  const project = { id: SAMPLE, repository: repositoryPath(), settings: await projectSettings() };
  await createProject(actor, project, { sample: true });
  const provider = { id: SAMPLE, kind: "scripted", prices: "{}", script: JSON.stringify(sampleScript) } as const;
  await transact((tx) => tx.provider.create({ data: provider }));
  for (const [id, yaml] of Object.entries(cast)) {
    await saveAgent(actor, { id, yaml, replaces: null, sample: true });
  }
}

async function addDraft(actor: Actor, given: NewGoal): Promise<string> {
  const goal = await createDraft(actor, given);
  await transact(async (tx) => {
    await updateGoal(tx, goal, { scripted: true });
    await writeState(tx, { goalIds: [...(await readState(tx)).goalIds, goal.id], openingId: null });
  });
  return goal.id;
}

/** Nothing runs until every draft is stored, since a run leaves a proof for good. */
async function addStories(actor: Actor): Promise<string> {
  const drafts = stories.flatMap((story) => (story !== opening && "goal" in story ? [story.goal] : []));
  for (const draft of drafts.toReversed()) {
    await addDraft(actor, draft);
  }
  const openingId = await addDraft(actor, opening.goal);
  await startGoal(actor, openingId);
  for (const story of stories.filter((one) => "run" in one || "perform" in one)) {
    await ("run" in story ? startSingleRun(actor, story.run) : story.perform(actor));
  }
  await transact(async (tx) => {
    await writeState(tx, { ...(await readState(tx)), openingId });
    recordChange(tx, actor, { kind: "sample", id: SAMPLE, action: "created" });
  });
  return openingId;
}
