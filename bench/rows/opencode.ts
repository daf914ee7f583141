// A task that reads a file, edits it and finishes, as a goal that ends in a proposal, against `opencode run`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { type Reply, type SeenRequest, startModelServer } from "@/lib/testing/model-server";
import { OPENCODE, openCodeOn } from "@/lib/testing/opencode";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { type Api, startServer } from "@/lib/testing/server";
import { AGENT, addAgent } from "../agent";
import { type Comparison, compare, type Side, timed } from "../comparison";
import { peakMegabytes } from "../peak-memory";

const TASK = "Fix the greeting.";
const FILE = "greeting.txt";
const [BEFORE, AFTER] = ["Helo\n", "Hello\n"];
const MANY = 10;
const POLL_MS = 50;
const TASK_MS = 600_000;

/** The same three replies for both sides, each in the names of its own tools. OpenCode also asks for a title. */
function reply({ tools, turn, messages }: SeenRequest): Reply {
  const calls = tools.includes("read_file")
    ? [
        { name: "read_file", input: { path: FILE } },
        { name: "edit_file", input: { path: FILE, old_text: "Helo", new_text: "Hello" } },
      ]
    : [
        { name: "read", input: { filePath: FILE } },
        { name: "edit", input: { filePath: FILE, oldString: "Helo", newString: "Hello" } },
      ];
  assert(turn !== 1 || messages.at(-1)?.text.includes("Helo"), "The file was not read.");
  const call = calls[turn];
  return call && tools.length > 0 ? { toolCalls: [call] } : { text: "Done." };
}

/** From the first request to the last proposal's `created_at`, so that polling can be too rare to matter. */
function reins(api: Api, editedBlob: string, count: number): Side {
  const propose = async (): Promise<{ id: string; proposedAt: number }> => {
    const { id } = await api.post("/goals", { title: "Fix", objective: TASK, project_id: "small", agent_id: AGENT });
    await api.post(`/goals/${id}/start`);
    for (let waited = 0; waited < TASK_MS; waited += POLL_MS) {
      await sleep(POLL_MS);
      const [proposal] = (await api.get(`/proposals?goal_id=${id}`)).items;
      if (proposal) {
        assert.deepEqual([proposal.files.length, proposal.files[0].blob], [1, editedBlob]);
        return { id, proposedAt: Date.parse(proposal.created_at) };
      }
    }
    throw new Error("The goal made no proposal.");
  };
  return async () => {
    const startedAt = Date.now();
    const goals = await Promise.all(Array.from({ length: count }, propose));
    await Promise.all(goals.map(({ id }) => api.post(`/goals/${id}/cancel`)));
    return Math.max(...goals.map(({ proposedAt }) => proposedAt)) - startedAt;
  };
}

/** Each process has a checkout that is ready before the clock starts, and a home that earlier rounds have warmed. */
function openCode(modelUrl: string, count: number, pids: number[] = []): Side {
  const places = Array.from({ length: count }, () => ({
    repository: createRepository({ [FILE]: BEFORE }),
    home: scratchFolder(),
  }));
  // With the scripted server as its proxy, whatever else it asks for stays on this machine.
  const proxy = { HTTPS_PROXY: new URL(modelUrl).origin, NO_PROXY: "127.0.0.1" };
  const env = { ...openCodeOn(modelUrl).env, ...proxy, PATH: process.env.PATH, MODEL_KEY: "none" };
  const run = ({ repository, home }: (typeof places)[number]): Promise<unknown> => {
    const options = { cwd: repository.path, env: { ...env, HOME: home }, extendEnv: false, timeout: TASK_MS };
    const child = execa(OPENCODE, ["run", TASK], { ...options, stdin: "ignore" });
    pids.push(Number(child.pid));
    return child;
  };
  return async () => {
    pids.length = 0;
    const { ms } = await timed(() => Promise.all(places.map(run)));
    for (const { repository } of places) {
      assert.equal(readFileSync(path.join(repository.path, FILE), "utf8"), AFTER);
      repository.write({ [FILE]: BEFORE });
    }
    return ms;
  };
}

export async function* measure(): AsyncGenerator<Comparison> {
  const model = await startModelServer(reply);
  const server = await startServer();
  await addAgent(server.api, model.url);
  await server.api.post("/projects", { id: "small", repository: createRepository({ [FILE]: BEFORE }).path });
  const editedBlob = createRepository({ [FILE]: AFTER }).git("rev-parse", `HEAD:${FILE}`);
  const pids: number[] = [];
  const one = { reins: reins(server.api, editedBlob, 1), peer: openCode(model.url, 1) };
  const many = { reins: reins(server.api, editedBlob, MANY), peer: openCode(model.url, MANY, pids) };

  yield await compare({ name: "opencode/1", target: 2, rounds: 5, ...one });
  yield await compare({ name: `opencode/${MANY}`, target: 2, rounds: 3, ...many });

  // Sampling slows what it samples, so memory has a round of its own.
  const reinsMb = await peakMegabytes(() => [server.pid], many.reins);
  const peerMb = await peakMegabytes(() => pids, many.peer);
  yield { name: `opencode/${MANY} (MB)`, reinsMs: reinsMb, peerMs: peerMb, ratio: peerMb / reinsMb, target: 5 };

  await server.stop();
  await model.close();
}
