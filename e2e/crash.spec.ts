import { existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { type ModelServer, startModelServer } from "@/lib/testing/model-server";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import { startServer, type TestServer } from "@/lib/testing/server";
import { uniqueSleep } from "@/lib/testing/unique-sleep";

const WRITE_NOTES = { toolCalls: [{ name: "write_file", input: { path: "notes.txt", content: "Kept\n" } }] };
const APPROVE = { toolCalls: [{ name: "submit_review", input: { verdict: "approve", notes: "" } }] };

let server: TestServer;
let models: ModelServer;
let workerReplies: object[];

test.beforeEach(async () => {
  workerReplies = [WRITE_NOTES];
  models = await startModelServer(({ model, turn }) =>
    model === "reviewer" ? APPROVE : (workerReplies[turn] ?? { text: "Done." }),
  );
  server = await startServer();
  await server.api.post("/providers", { id: "test", kind: "openai_compatible", base_url: models.url });
  for (const id of ["worker", "reviewer"]) {
    await server.api.put(`/agents/${id}`, { yaml: `id: ${id}\nllm: {provider: test, model: ${id}}` });
  }
});

test.afterEach(async () => {
  await server.stop();
  await models.close();
});

async function restart() {
  server = await startServer({ dataDir: server.dataDir });
}

function bareRepository() {
  const repository = openRepository(scratchFolder());
  repository.git("clone", "--quiet", "--bare", createRepository().path, ".");
  return repository;
}

async function startGoal(repository, settings = {}, projectSettings = {}) {
  await server.api.post("/projects", { id: "project", repository: repository.path, settings: projectSettings });
  const goal = { title: "Take notes", objective: "Write them.", project_id: "project", agent_id: "worker", settings };
  const { id } = await server.api.post("/goals", goal);
  await server.api.post(`/goals/${id}/start`);
  return id;
}

async function proposalOnce(goalId, status) {
  const read = async () => (await server.api.get(`/proposals?goal_id=${goalId}`)).items;
  await expect.poll(read, { intervals: [50] }).toMatchObject([{ status }]);
  return (await read())[0];
}

async function expectLandedOnce(repository, goalId) {
  await proposalOnce(goalId, "applied");
  expect((await server.api.get(`/goals/${goalId}`)).status).toBe("succeeded");
  expect(repository.git("log", "--format=%s", "--grep", goalId, "main")).toBe("Take notes");
  expect(repository.git("show", "main:notes.txt")).toBe("Kept");
}

/** Stops the first push in a hook until the test says with which code the hook ends. */
function holdFirstPush(repository, hook) {
  const folder = scratchFolder();
  const script = `#!/bin/sh
    cd ${folder}
    mkdir held 2>/dev/null || exit 0
    for _ in $(seq 1200); do [ -s code ] && break; sleep 0.05; done
    exit "$(cat code)"`;
  writeFileSync(path.join(repository.path, "hooks", hook), script, { mode: 0o755 });
  return {
    reached: () => expect.poll(() => existsSync(path.join(folder, "held"))).toBe(true),
    end: (code) => writeFileSync(path.join(folder, "code"), String(code)),
  };
}

async function killInMidPush(hook) {
  const repository = bareRepository();
  const push = holdFirstPush(repository, hook);
  const goalId = await startGoal(repository);
  const { id, commit } = await proposalOnce(goalId, "pending");
  await server.api.post(`/proposals/${id}/approve`, { commit });
  await push.reached();
  await server.kill();
  return { repository, goalId, push };
}

const commitCount = (repository) => Number(repository.git("rev-list", "--count", "main"));

test("a run killed during a command goes on from its checkpoint, and leaves no process", async () => {
  test.skip(server.output().includes("commands wait for a person") && !process.env.CI, "No sandbox works here.");
  // The command hangs until the gate exists.
  const gate = path.join(scratchFolder(), "open");
  const { sleep, running } = uniqueSleep();
  const command = `echo ran >> log.txt; [ -e ${gate} ] || { setsid ${sleep} & ${sleep}; }; cat notes.txt`;
  workerReplies = [WRITE_NOTES, { toolCalls: [{ name: "shell", input: { command } }] }];
  const repository = bareRepository();
  const goalId = await startGoal(repository, {}, { readable_paths: [path.dirname(gate)] });
  await expect.poll(running).toBe(2);

  await server.kill();
  await expect.poll(running).toBe(0);
  writeFileSync(gate, "");
  await restart();

  const { id, commit } = await proposalOnce(goalId, "pending");
  expect(models.requests.map(({ turn }) => turn)).toEqual([0, 1, 2]);
  expect(models.requests[2].messages.at(-1).text).toContain("Kept");
  expect((await server.api.get(`/goals/${goalId}`)).root).toMatchObject({ attempts: 1, run_ids: [expect.any(String)] });
  await server.api.post(`/proposals/${id}/approve`, { commit });
  await expectLandedOnce(repository, goalId);
  expect(repository.git("show", "main:log.txt")).toBe("ran");
});

test("a landing killed before the branch moves lands once", async () => {
  const { repository, goalId, push } = await killInMidPush("pre-receive");
  push.end(1);
  expect(commitCount(repository)).toBe(1);
  await restart();
  await expectLandedOnce(repository, goalId);
  expect(commitCount(repository)).toBe(2);
});

test("a push that outlives its server adds nothing to the landing that overtook it", async () => {
  const { repository, goalId, push } = await killInMidPush("pre-receive");
  await restart();
  await expectLandedOnce(repository, goalId);
  const receivers = () =>
    readdirSync(path.join(repository.path, "objects")).filter((name) => name.includes("incoming"));
  expect(receivers()).toHaveLength(1);
  push.end(0);
  await expect.poll(receivers).toEqual([]);
  expect(commitCount(repository)).toBe(2);
});

test("a landing killed after the branch has moved is not repeated, even once someone has undone it", async () => {
  const { repository, goalId, push } = await killInMidPush("post-receive");
  push.end(0);
  const landed = repository.git("rev-parse", "main");
  expect(commitCount(repository)).toBe(2);
  const undone = repository.git("commit-tree", "main^^{tree}", "-p", "main", "-m", "Undo the notes");
  repository.git("update-ref", "refs/heads/main", undone);
  await restart();
  expect((await proposalOnce(goalId, "applied")).landed_commit).toBe(landed);
  expect(repository.git("rev-parse", "main")).toBe(undone);
});

test("a Hybrid countdown keeps its deadline across a kill, and then lands", async () => {
  const repository = bareRepository();
  const goalId = await startGoal(repository, {
    reviewer_agent_id: "reviewer",
    workspace_review_policy: "hybrid",
    workspace_review_hybrid_timeout_minutes: 0.15,
  });
  const { apply_at } = await proposalOnce(goalId, "approved");
  await server.kill();
  expect(commitCount(repository)).toBe(1);
  await restart();

  await expectLandedOnce(repository, goalId);
  const { finished_at } = await server.api.get(`/goals/${goalId}`);
  expect(Date.parse(finished_at)).toBeGreaterThanOrEqual(Date.parse(apply_at));
  expect(models.requests.filter(({ model }) => model === "reviewer")).toHaveLength(1);
});
