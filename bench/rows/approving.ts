// Approving while 50 agents stream their output, against the same server when it is idle, at the 95th percentile.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "@/lib/testing/model-server";
import { createRepository, type TestRepository } from "@/lib/testing/repository";
import { type Api, startServer, type TestServer } from "@/lib/testing/server";
import { AGENT, addAgent } from "../agent";
import { type Comparison, percentile, timed } from "../comparison";
import { stagesOf } from "../graph/stages";
import { readUntil, streamOf, timelineOf } from "../timeline";
import { firstOf, until, untilQuiet } from "../until";

type Proposal = { id: string; commit: string; goal_id: string; files: { path: string }[] };
type Times = { answered: number; landed: number };

/** Approving may take twice as long as when idle. */
const TARGET = 0.5;
const AGENTS = 50;
const WRITER = "writer";
const BLOCKS = ["warm-up", "idle", "busy", "busy", "idle"] as const;
const APPROVALS_A_BLOCK = 30;

/** Long enough for the upkeep that follows a landing to end. */
const SETTLE_MS = 200;

/** By then the first replies are ending, and new runs are taking their places. */
const STEADY_MS = 5000;

async function propose(api: Api, number: number): Promise<Proposal> {
  const { id } = await api.post("/goals", {
    title: "Change",
    objective: `Write file-${number}.`,
    project_id: "small",
    agent_id: AGENT,
  });
  await api.post(`/goals/${id}/start`);
  return firstOf(api, `/proposals?goal_id=${id}&status=pending`);
}

async function approve(server: TestServer, repository: TestRepository, proposal: Proposal): Promise<Times> {
  const timeline = await timelineOf(server, proposal.goal_id);
  await sleep(SETTLE_MS);
  const { ms: landed, result: answered } = await timed(async () => {
    const { ms } = await timed(() => server.api.post(`/proposals/${proposal.id}/approve`, { commit: proposal.commit }));
    await readUntil(timeline, '"status":"applied"');
    return ms;
  });
  await timeline.cancel();
  assert.equal(repository.git("diff", "--name-only", "main^", "main"), proposal.files[0]?.path);
  return { answered, landed };
}

/** Someone watches all of the output, as the goal's page does. */
async function whileAgentsStream(server: TestServer, work: () => Promise<void>): Promise<void> {
  const { api } = server;
  const settings = { worker_agent_id: WRITER, max_concurrency: AGENTS };
  const { id } = await api.post("/goals", {
    title: "Write",
    objective: "Write.",
    tasks: stagesOf([2000]).flat(),
    settings,
  });
  const live = await streamOf(server, `/live?stream=${id}`);
  const heard = new Set<string>();
  const listening = (async () => {
    for (let next = await live.read(); !next.done; next = await live.read()) {
      for (const [runId] of next.value.matchAll(/run_\w{26}/g)) {
        heard.add(runId);
      }
    }
  })();
  await api.post(`/goals/${id}/start`);
  await until("every agent to write", async () => heard.size >= AGENTS);
  await sleep(STEADY_MS);
  await work();
  heard.clear();
  await until("every agent to be writing still", async () => heard.size >= AGENTS);
  await api.post(`/goals/${id}/cancel`);
  await live.cancel();
  await listening;
  await untilQuiet(api);
}

export async function* measure(): AsyncGenerator<Comparison> {
  console.error("Measuring approving");
  const models = await startModelServer(({ turn, messages }) => {
    const input = { path: /file-\d+/.exec(messages[0]?.text ?? "")?.[0], content: "Written.\n" };
    return turn === 0 ? { toolCalls: [{ name: "write_file", input }] } : { text: "Done." };
  });
  const writer = fork(path.join(import.meta.dirname, "../approving/model.ts"));
  const [writerUrl] = await once(writer, "message");
  const server = await startServer();
  const repository = createRepository();
  repository.git("switch", "--quiet", "--detach");
  await addAgent(server.api, models.url);
  await addAgent(server.api, writerUrl, WRITER);
  await server.api.post("/projects", { id: "small", repository: repository.path, target_branch: "main" });

  const times: Record<(typeof BLOCKS)[number], Times[]> = { "warm-up": [], idle: [], busy: [] };
  for (const [index, block] of BLOCKS.entries()) {
    const length = block === "warm-up" ? 5 : APPROVALS_A_BLOCK;
    const numbers = Array.from({ length }, (_, offset) => index * APPROVALS_A_BLOCK + offset);
    const proposals = await Promise.all(numbers.map((number) => propose(server.api, number)));
    const approveAll = async (): Promise<void> => {
      for (const proposal of proposals) {
        times[block].push(await approve(server, repository, proposal));
      }
    };
    await (block === "busy" ? whileAgentsStream(server, approveAll) : approveAll());
  }

  for (const part of ["answered", "landed"] as const) {
    const slow = (all: Times[]): number =>
      percentile(
        all.map((one) => one[part]),
        0.95,
      );
    const [reinsMs, peerMs] = [slow(times.busy), slow(times.idle)];
    yield { name: `approving/${part}`, reinsMs, peerMs, ratio: peerMs / reinsMs, target: TARGET };
  }

  await server.stop();
  await models.close();
  writer.disconnect();
}
