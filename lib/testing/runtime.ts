import { setTimeout as sleep } from "node:timers/promises";
import { createRouterClient, type RouterClient } from "@orpc/server";
import { afterAll, beforeAll } from "vitest";
import { stringify } from "yaml";
import type { Actor } from "@/lib/access/actor";
import { type Router, router } from "@/lib/api/router";
import type { EventView } from "@/lib/base/events";
import { newId } from "@/lib/base/ids";
import { startRuntime, stopRuntime } from "@/lib/coordinator/runtime";
import type { GoalView } from "@/lib/goals/schema";
import { notifier } from "@/lib/inbox/notifications/notifier";
import { db } from "@/lib/platform/db/connection";
import type { ProjectSettings } from "@/lib/projects/settings";
import type { ProposalView } from "@/lib/proposals/schema";
import type { RunView } from "@/lib/runs/schema";
import { createActor } from "./database";
import { type ModelServer, type Reply, type SeenRequest, startModelServer } from "./model-server";
import { createRepository, type TestRepository } from "./repository";

export type Script = (request: SeenRequest) => Reply | Promise<Reply>;

type Client = RouterClient<Router>;
type GoalInput = Parameters<Client["goals"]["create"]>[0];

/** Each test agent has a model of its own name, at a dollar for a million tokens in and ten out. */
const PRICE = { input_per_mtok: 1, output_per_mtok: 10 };

const PATIENCE_MS = 40_000;

const scripts = new Map<string, Script>();
let models: ModelServer;
let admin: Actor;

/** Every operation, called as an admin. */
export const reins: Client = createRouterClient(router, { context: () => ({ actor: admin }) });

export function reinsAs(actor: Actor): Client {
  return createRouterClient(router, { context: { actor } });
}

/** Runs all of Reins but its web server for the test file, against a scripted model on loopback. */
export function withRuntime(): void {
  beforeAll(async () => {
    models = await startModelServer((request) => scripts.get(request.model)?.(request) ?? { status: 404 });
    await startRuntime({ duties: [notifier()] });
    admin = await createActor("admin");
  });
  afterAll(async () => {
    await stopRuntime();
    await models.close();
  });
}

export async function restartRuntime(): Promise<void> {
  await stopRuntime();
  await startRuntime({ duties: [notifier()] });
}

export type TestAgent = { id: string; requests(): SeenRequest[] };

type AgentOptions = { llm?: object; priced?: boolean } & Record<string, unknown>;

export async function createAgent(
  script: Script,
  { llm, priced = true, ...definition }: AgentOptions = {},
): Promise<TestAgent> {
  const id = newId("agent");
  scripts.set(id, script);
  await reins.providers.create({
    id,
    kind: "openai_compatible",
    base_url: models.url,
    prices: priced ? { [id]: PRICE } : {},
  });
  await reins.agents.save({ id, yaml: stringify({ id, llm: { provider: id, model: id, ...llm }, ...definition }) });
  return { id, requests: () => models.requests.filter((request) => request.model === id) };
}

export function call(name: string, input: object | string): Reply {
  return { toolCalls: [{ name, input }] };
}

/** Gives the replies in order, and then the last one again. */
export function inOrder(...replies: Reply[]): Script {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)] ?? {};
}

/** Answers each task or piece of feedback by writing the files that `files` gives for it, and then finishes. */
export function writes(files: Record<string, string> | ((message: string) => Record<string, string>)): Script {
  return ({ messages }) => {
    const last = messages.at(-1);
    const written = typeof files === "function" && last?.role === "user" ? files(last.text) : files;
    const toolCalls = Object.entries(written).map(([path, content]) => ({
      name: "write_file",
      input: { path, content },
    }));
    return last?.role === "user" && toolCalls.length > 0 ? { toolCalls } : { text: "Done." };
  };
}

export function verdict(given: "approve" | "request_changes" | "block", notes = ""): Reply {
  return call("submit_review", { verdict: given, notes });
}

/** A script that holds its replies until `open` is called. */
export function gated(script: Script): { script: Script; open(): void } {
  const { promise: opened, resolve: open } = Promise.withResolvers<void>();
  return { open, script: (request) => opened.then(() => script(request)) };
}

export type TestProject = { id: string; repository: TestRepository };

export async function addProject(
  settings: ProjectSettings = {},
  repository = createRepository(),
): Promise<TestProject> {
  const { id } = await reins.projects.create({ id: newId("project"), repository: repository.path, settings });
  return { id, repository };
}

export async function startGoal(given: Partial<GoalInput>): Promise<string> {
  const { id } = await reins.goals.create({ title: "Test goal", objective: "Do the work.", ...given });
  await reins.goals.start({ id });
  return id;
}

/** Polls until `read` gives something truthy. It asks less often as time passes, since asking slows what it waits for. */
export async function until<Value>(
  read: () => Value | false | undefined | Promise<Value | false | undefined>,
): Promise<NonNullable<Value>> {
  const start = performance.now();
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs = performance.now() - start) {
    const value = await read();
    if (value) {
      return value;
    }
    await sleep(Math.min(10 + waitedMs / 5, 100));
  }
  throw new Error(`This never came true: ${read}`);
}

/** Waits until nothing more will happen without a person or a timer. */
export async function quiet(): Promise<void> {
  await until(
    async () => (await db().job.count({ where: { failedAt: null, runAt: { lt: new Date(Date.now() + 5000) } } })) === 0,
  );
  const [failed] = await db().job.findMany({ where: { OR: [{ failedAt: { not: null } }, { attempts: { gt: 0 } }] } });
  if (failed) {
    throw new Error(`The job ${failed.kind} failed: ${failed.error}`);
  }
}

/** The goal once it has ended, waits for a person, or counts down. */
export async function settled(id: string): Promise<GoalView> {
  await quiet();
  return reins.goals.get({ id });
}

/** Oldest first. */
export async function proposalsOf(goal_id: string): Promise<ProposalView[]> {
  await quiet();
  return (await reins.proposals.list({ goal_id, limit: 200 })).items.reverse();
}

export async function latestProposal(goalId: string): Promise<ProposalView> {
  const proposal = (await proposalsOf(goalId)).at(-1);
  if (!proposal) {
    throw new Error(`The goal has no proposal: ${JSON.stringify((await reins.goals.get({ id: goalId })).units)}`);
  }
  return proposal;
}

export function named({ id, commit }: ProposalView): { id: string; commit: string } {
  return { id, commit };
}

export async function eventsOf(id: string): Promise<EventView[]> {
  const events: EventView[] = [];
  let cursor: string | null = "0";
  while (cursor !== null) {
    const page = await reins.goals.events({ id, cursor });
    events.push(...page.items);
    cursor = page.next_cursor;
  }
  return events;
}

/** Each signal as "source: decision". */
export async function steeringOf(id: string): Promise<string[]> {
  const events = await eventsOf(id);
  return events.flatMap((event, index) => {
    const next = events[index + 1];
    return event.type === "steering.received" && next?.type === "steering.decided"
      ? `${event.data.source}: ${next.data.decision}`
      : [];
  });
}

export async function finishedRun(given: Parameters<Client["runs"]["create"]>[0]): Promise<RunView> {
  const { id } = await reins.runs.create(given);
  await quiet();
  return reins.runs.get({ id });
}

/** The proposal of a new single-agent goal whose agent writes `files`, or follows a script. */
export async function propose(
  project: TestProject,
  files: Record<string, string> | Script,
  given: Partial<GoalInput> = {},
): Promise<ProposalView> {
  const agent = await createAgent(typeof files === "function" ? files : writes(files));
  return latestProposal(await startGoal({ project_id: project.id, agent_id: agent.id, ...given }));
}
