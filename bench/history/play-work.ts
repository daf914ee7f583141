// A few hours of a team's work, done by the product itself and left finished.
import { type Reply, type SeenRequest, startModelServer } from "@/lib/testing/model-server";
import { createRepository } from "@/lib/testing/repository";
import type { Api } from "@/lib/testing/server";
import { AGENT, addAgent } from "../agent";
import { stagesOf } from "../graph/stages";
import { firstOf, until, untilEmpty, untilQuiet } from "../until";

export const PROJECT = "shop";

const TOPICS = ["checkout", "invoices", "search", "shipping", "accounts", "refunds"];

function reply({ messages, turn }: SeenRequest): Reply {
  const prompt = messages[0]?.text ?? "";
  const path = /Edit (\S+)/.exec(prompt)?.[1];
  const write = { name: "write_file", input: { path, content: `${prompt}\nAfter ${turn} turns.\n` } };
  if (prompt.includes("Fail.")) {
    return { text: "This is cut sh", finish: "length" };
  }
  if (prompt.includes("Ask.") && turn === 0) {
    return { toolCalls: [{ name: "ask_human", input: { question: "Which currency?" } }] };
  }
  return path && messages.at(-1)?.role === "user" ? { toolCalls: [write] } : { text: "Done, and tested. ".repeat(10) };
}

async function startGoal(api: Api, objective: string, rest: object = { agent_id: AGENT }): Promise<string> {
  const { id } = await api.post("/goals", { title: objective.slice(0, 60), objective, ...rest });
  await api.post(`/goals/${id}/start`);
  return id;
}

function startEdit(api: Api, topic: string, more = ""): Promise<string> {
  const objective = `Edit ${topic}.md so that it explains how ${topic} works today, with an example. ${more}`;
  return startGoal(api, objective, { agent_id: AGENT, project_id: PROJECT });
}

async function decide(api: Api, goalId: string, verdict: string): Promise<void> {
  const { id, commit } = await firstOf(api, `/proposals?goal_id=${goalId}&status=pending`);
  await api.post(`/proposals/${id}/${verdict}`, { commit, notes: "As we agreed." });
  await untilEmpty(api, `/proposals?goal_id=${goalId}&status=approved`);
}

async function playReviews(api: Api): Promise<void> {
  const loser = await startEdit(api, "checkout", "Keep it short.");
  await firstOf(api, `/proposals?goal_id=${loser}`);
  for (const [index, topic] of TOPICS.entries()) {
    const id = await startEdit(api, topic);
    if (index % 2 === 1) {
      await decide(api, id, "request-changes");
    }
    await decide(api, id, index === TOPICS.length - 1 ? "reject" : "approve");
  }
  await decide(api, loser, "approve");
  await firstOf(api, `/conflicts?goal_id=${loser}`);
  await api.post(`/goals/${loser}/cancel`);
}

async function playQuestion(api: Api): Promise<void> {
  const id = await startGoal(api, "Price the new plan. Ask.");
  await api.post(`/questions/${(await firstOf(api, `/questions?goal_id=${id}`)).id}/answer`, { answer: "Euros." });
}

async function playChange(api: Api): Promise<void> {
  const [resource] = (await api.get("/undo/resources")).items;
  const steps = [{ resource_id: resource.id, text: "Releases go out on Fridays.\n" }];
  const { id } = await api.post("/undo/changes", { title: "Move releases", steps });
  for (const [action, status] of Object.entries({ apply: "applied", undo: "undone" })) {
    const { token } = await api.post(`/undo/changes/${id}/preview`, { action });
    await api.post(`/undo/changes/${id}/execute`, { token });
    await until(`the change to be ${status}`, async () => (await api.get(`/undo/changes/${id}`)).status === status);
  }
}

/** It needs the sample, for its document. */
export async function playWork(api: Api): Promise<void> {
  const models = await startModelServer(reply);
  await addAgent(api, models.url);
  await api.post("/projects", { id: PROJECT, repository: createRepository().path });
  await playReviews(api);
  await playQuestion(api);
  await playChange(api);
  await startGoal(api, "Plan the launch.", { tasks: stagesOf([1, 8, 1]).flat(), settings: { worker_agent_id: AGENT } });
  for (const input of ["Summarise last week's support tickets.", "Draft the changelog. Fail."]) {
    await api.post("/runs", { agent_id: AGENT, input });
  }
  await untilQuiet(api);
  await models.close();
}
