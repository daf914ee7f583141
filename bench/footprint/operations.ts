// The main operations of each feature, and what each needs to act on.
import assert from "node:assert/strict";
import type { ProposalView } from "@/lib/proposals/schema";
import { type ModelServer, startModelServer } from "@/lib/testing/model-server";
import { createRepository } from "@/lib/testing/repository";
import type { Api } from "@/lib/testing/server";
import { AGENT, addAgent } from "../agent";
import { CONCURRENCY, stagesOf } from "../graph/stages";
import { firstOf, untilQuiet } from "../until";
import type { Call } from "./interfaces";

/** `next` runs before each call, untimed, since an act such as approving can be done to a record only once. */
export type Operation = { next(): Promise<Call>; page?: string };

type Operations = Record<string, Operation>;

export const LARGE_GOAL = 1000;

const LARGE_PROPOSAL = 1000;
const CODER = "file-writer";
const PROJECT = "footprint";

function goalOf(tasks: number): object {
  const settings = { worker_agent_id: AGENT, max_concurrency: CONCURRENCY };
  return { title: "Work", objective: "Work.", tasks: stagesOf([tasks]).flat(), settings };
}

async function runGoal(api: Api, goal: object): Promise<string> {
  const { id } = await api.post("/goals", goal);
  await api.post(`/goals/${id}/start`);
  await untilQuiet(api);
  return id;
}

export async function finishGoal(api: Api, tasks: number): Promise<string> {
  const id = await runGoal(api, goalOf(tasks));
  assert.equal((await api.get(`/goals/${id}`)).status, "succeeded");
  return id;
}

/** A project, and an agent that adds as many files of 50 lines as its goal asks for, each time in a new folder. */
export async function addCoder(api: Api): Promise<ModelServer> {
  const model = await startModelServer(({ messages }) => {
    const files = /Write (\d+) files/.exec(messages[0]?.text ?? "")?.[1];
    const command = `cd "$(mktemp -d part-XXXXXX)" && seq ${50 * Number(files)} | split -l 50 -a 4`;
    return messages.at(-1)?.role === "user"
      ? { toolCalls: [{ name: "shell", input: { command } }] }
      : { text: "Done." };
  });
  const repository = createRepository({ "README.md": "# Footprint\n" });
  repository.git("switch", "--quiet", "--detach");
  await api.post("/projects", {
    id: PROJECT,
    repository: repository.path,
    settings: { allow_unconfined_commands: true },
  });
  await addAgent(api, model.url, CODER);
  return model;
}

async function propose(api: Api, files = 1): Promise<ProposalView> {
  const objective = `Write ${files} files.`;
  const id = await runGoal(api, { title: "Write", objective, project_id: PROJECT, agent_id: CODER });
  const proposal = await firstOf(api, `/proposals?goal_id=${id}&status=pending`);
  assert.equal(proposal.file_count, files);
  return proposal;
}

function repeated(call: Call, page?: string): Operation {
  return { next: async () => call, page };
}

async function onGoals(api: Api): Promise<Operations> {
  const large = await firstOf(api, "/goals?status=succeeded&limit=1");
  const reading = (id: string): Operation =>
    repeated({ tool: "goals_get", route: "GET /goals/{id}", id }, `/goals/${id}`);
  const saving = (tasks: number): Operation =>
    repeated({ tool: "goals_create", route: "POST /goals", body: goalOf(tasks) });
  return {
    "Read the inbox": repeated({ tool: "inbox_list", route: "GET /inbox" }, "/"),
    "List goals": repeated({ tool: "goals_list", route: "GET /goals" }, "/goals"),
    "Read a goal of 10 tasks": reading(await finishGoal(api, 10)),
    "Read a goal of 1,000": reading(large.id),
    "Save a goal of 10 tasks": saving(10),
    "Save a goal of 1,000": saving(LARGE_GOAL),
    "Start a goal of 10 tasks": {
      async next() {
        const { id } = await api.post("/goals", goalOf(10));
        return { tool: "goals_start", route: "POST /goals/{id}/start", id };
      },
    },
  };
}

async function onProposals(api: Api): Promise<Operations> {
  const reading = ({ id }: ProposalView): Operation =>
    repeated({ tool: "proposals_get", route: "GET /proposals/{id}", id }, `/reviews/${id}`);
  const large = await propose(api, LARGE_PROPOSAL);
  const query = { from: large.base_commit, to: large.commit, path: large.files[0]?.path ?? "" };
  return {
    "Read a proposal of 2 files": reading(await propose(api, 2)),
    "Read a proposal of 1,000": reading(large),
    "Read the diff of one of them": repeated({
      tool: "projects_diff",
      route: "GET /projects/{id}/diff",
      id: PROJECT,
      query,
    }),
    "Download all 1,000 as a patch": repeated({
      tool: "proposals_diff",
      route: "GET /proposals/{id}/diff",
      id: large.id,
    }),
    "Approve a proposal": {
      async next() {
        const { id, commit } = await propose(api);
        return { tool: "proposals_approve", route: "POST /proposals/{id}/approve", id, body: { commit } };
      },
    },
  };
}

async function onSteering(api: Api): Promise<Operations> {
  const steered = await propose(api);
  const { goal_id, unit_id: id, run_ids } = await propose(api);
  const body = { feedback: "Write them again." };
  return {
    "Send a signal": repeated({ tool: "goals_signal", route: "POST /goals/{id}/signals", id: steered.goal_id, body }),
    "Fork a unit": repeated({ tool: "units_fork", route: "POST /units/{id}/fork", id, body: { from: "start" } }),
    "Compare it with its 9 forks": repeated(
      { tool: "exploration_compare", route: "GET /units/{id}/comparison", id },
      `/goals/${goal_id}/compare?unit=${id}`,
    ),
    "Replay a run": repeated(
      { tool: "exploration_trajectory", route: "GET /runs/{id}/trajectory", id: run_ids[0] },
      `/runs/${run_ids[0]}/replay`,
    ),
  };
}

async function onAgents(api: Api): Promise<Operations> {
  const id = "released";
  const check = await firstOf(api, "/regression-checks");
  const edited = (): object => ({
    yaml: `id: ${id}\nname: ${crypto.randomUUID()}\nllm: {provider: ${AGENT}, model: ${AGENT}}\n`,
  });
  return {
    "Save an agent": { next: async () => ({ tool: "agents_save", route: "PUT /agents/{id}", id, body: edited() }) },
    "Snapshot a release": {
      async next() {
        await api.put(`/agents/${id}`, edited());
        return { tool: "agents_snapshot", route: "POST /agents/{id}/releases", id };
      },
    },
    "List regression checks": repeated(
      { tool: "regressionChecks_list", route: "GET /regression-checks" },
      "/regression-checks",
    ),
    "Run a regression check": repeated({
      tool: "regressionChecks_run",
      route: "POST /regression-checks/{id}/run",
      id: check.id,
    }),
  };
}

async function onRecords(api: Api): Promise<Operations> {
  const { id, actions } = await api.get(`/undo/changes/${(await firstOf(api, "/undo/changes")).id}`);
  const body = { action: actions[0] };
  return {
    "Preview in Safe Undo": repeated({ tool: "changes_preview", route: "POST /undo/changes/{id}/preview", id, body }),
    "List 50 proofs": repeated({ tool: "proofs_list", route: "GET /proofs" }, "/runs"),
    "Read the audit": repeated({ tool: "audit_list", route: "GET /audit" }, "/audit"),
    "Read insights": repeated({ tool: "insights_get", route: "GET /insights" }, "/insights"),
  };
}

/** Each feature's records are made when its turn comes. The sample and a large goal must be there already. */
export async function* operationsOn(api: Api): AsyncGenerator<[string, Operation]> {
  for (const feature of [onGoals, onProposals, onSteering, onAgents, onRecords]) {
    yield* Object.entries(await feature(api));
  }
}
