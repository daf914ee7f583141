import path from "node:path";
import { expect, test } from "@playwright/test";
import { type ModelServer, startModelServer } from "@/lib/testing/model-server";
import { createDatabase, startPostgres, type TestPostgres } from "@/lib/testing/postgres";
import { createRepository, openRepository, type TestRepository } from "@/lib/testing/repository";
import { startServer, startWorker, type TestProcess, type TestServer } from "@/lib/testing/server";
import { projectFolder } from "./crashes/invariants";
import { verifiedChain } from "./keeping-fixture";

const PATIENT = { timeout: 60_000 };

const write = (file) => ({ toolCalls: [{ name: "write_file", input: { path: file, content: `${file}\n` } }] });
const taskOf = ({ messages }) => /Task (\w+)/.exec(messages[0].text)[1];

let postgres: TestPostgres;
let models: ModelServer;
let env: Record<string, string>;
let keeper: TestServer;
let project: TestRepository;
let processes: TestProcess[];
/** The second model call of each task waits here the first time, until the test gives it a reply. */
let held: Map<string, (reply: object) => void>;

async function started(starting) {
  const one = await starting;
  processes.push(one);
  return one;
}

const addWorker = () => started(startWorker(keeper, { ...env, REINS_MAX_RUNS: "1" }));
const addServer = (dataDir) => started(startServer({ dataDir, env: { ...env, REINS_MAX_RUNS: "0" } }));
const callsAt = (turn) =>
  models.requests
    .filter((request) => request.turn === turn)
    .map(taskOf)
    .sort();

test.beforeAll(async () => {
  postgres = await startPostgres();
});

test.afterAll(() => postgres.stop());

test.beforeEach(async () => {
  [processes, held] = [[], new Map()];
  models = await startModelServer((request) => {
    const task = taskOf(request);
    if (request.turn === 1 && !held.has(task)) {
      return new Promise((resolve) => held.set(task, resolve));
    }
    return request.turn < 2 ? write(`${task}-${request.turn + 1}.txt`) : { text: "Done." };
  });
  env = { REINS_DATABASE_URL: await createDatabase(postgres.url), REINS_LEASE_SECONDS: "5" };
  keeper = await addServer();
  project = createRepository();
  await keeper.api.post("/providers", { id: "test", kind: "openai_compatible", base_url: models.url });
  await keeper.api.put("/agents/coder", { yaml: "id: coder\nllm: {provider: test, model: any}" });
  await keeper.api.post("/projects", { id: "project", repository: project.path });
});

test.afterEach(async () => {
  await Promise.all(processes.map((one) => one.kill()));
  await models.close();
});

async function startTasks(server, ...ids) {
  const tasks = ids.map((id) => ({ id, agent_id: "coder", prompt: `Task ${id}` }));
  const { id } = await server.api.post("/goals", { title: "Write", objective: "Files.", project_id: "project", tasks });
  await server.api.post(`/goals/${id}/start`);
  await expect.poll(() => held.size, PATIENT).toBe(ids.length);
  return id;
}

async function approveAll(server, goalId) {
  const statusAfterApproving = async () => {
    const { items } = await server.api.get(`/proposals?goal_id=${goalId}`);
    for (const { id, commit } of items.filter(({ status }) => status === "pending")) {
      await server.api.post(`/proposals/${id}/approve`, { commit });
    }
    return (await server.api.get(`/goals/${goalId}`)).status;
  };
  await expect.poll(statusAfterApproving, PATIENT).toBe("succeeded");
  return project
    .git("ls-tree", "--name-only", "main")
    .split("\n")
    .filter((file) => /-\w+\.txt$/.test(file));
}

test("three workers finish a goal while one is killed and one is paused past its lease", async () => {
  const [web, killed, paused] = await Promise.all([addServer(keeper.dataDir), addWorker(), addWorker(), addWorker()]);
  const id = await startTasks(web, "a", "b", "c");
  const headers = { authorization: `Bearer ${web.token}` };
  const stream = await fetch(`${web.url}/api/v1/goals/${id}/stream`, { headers });
  await killed.kill();
  process.kill(paused.pid, "SIGSTOP");
  for (const [task, reply] of held) {
    reply(write(`${task}-late.txt`));
  }
  const inReview = async () => (await web.api.get(`/goals/${id}`)).units.filter(({ status }) => status === "in_review");
  await expect.poll(inReview, PATIENT).toHaveLength(3);
  const steps = async () => (await web.api.get(`/goals/${id}/events`)).items.filter(({ type }) => type === "run.step");
  const before = await steps();
  process.kill(paused.pid, "SIGCONT");
  await expect.poll(paused.output, PATIENT).toContain("lost its lease");
  expect(await steps()).toEqual(before);

  const files = await approveAll(web, id);
  expect(
    files
      .map((file) => file.slice(2))
      .sort()
      .join(" "),
  ).toBe("1.txt 1.txt 1.txt 2.txt 2.txt late.txt");
  expect(callsAt(0)).toEqual(["a", "b", "c"]);
  expect((await web.api.get(`/goals/${id}`)).units.map(({ attempts }) => attempts)).toEqual([1, 1, 1]);
  const roles = async () => (await web.api.get("/workers")).items.map(({ role }) => role).sort();
  await expect.poll(roles, PATIENT).toEqual(["keeper", "web", "worker", "worker"]);

  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
    if (/"goal.status".*"succeeded"/.test(text)) {
      break;
    }
  }
  expect(await verifiedChain(web)).toHaveLength(3);
  expect(openRepository(path.join(projectFolder(keeper), "store.git")).git("fsck", "--no-dangling")).toBe("");
});

test("a stopping worker finishes its step and hands the run on, across a restart of the database @long", async () => {
  const first = await addWorker();
  const id = await startTasks(keeper, "a");
  await addWorker();
  await postgres.restart(500);
  await expect
    .poll(
      () =>
        keeper.api.get("/workers").then(
          ({ items }) => items.length,
          () => 0,
        ),
      PATIENT,
    )
    .toBe(3);
  const stopped = first.stop();
  held.get("a")(write("a-2.txt"));
  expect(await stopped).toBe(0);
  expect(await approveAll(keeper, id)).toEqual(["a-1.txt", "a-2.txt"]);
  expect(models.requests.map(({ turn }) => turn)).toEqual([0, 1, 2]);
});

test("a stopping server finishes its own run's step too", async () => {
  await keeper.stop();
  const first = await started(startServer({ dataDir: keeper.dataDir, env }));
  const id = await startTasks(first, "a");
  const stopped = first.stop();
  await expect.poll(() => fetch(`${first.url}/api/health`).catch(() => "closed")).toBe("closed");
  held.get("a")(write("a-2.txt"));
  expect(await stopped).toBe(0);
  const next = await started(startServer({ dataDir: keeper.dataDir, env }));
  expect(await approveAll(next, id)).toEqual(["a-1.txt", "a-2.txt"]);
  expect(models.requests.map(({ turn }) => turn)).toEqual([0, 1, 2]);
});

test("another server takes over from a dead keeper, and a freeze reaches a worker @long", async () => {
  const [web] = await Promise.all([addServer(keeper.dataDir), addWorker()]);
  await expect(addServer()).rejects.toThrow("does not hold this database's git store");
  await expect(startWorker(keeper, { ...env, REINS_KEYS_DIR: "" })).rejects.toThrow(
    "does not hold this database's keys",
  );
  const id = await startTasks(web, "a");
  await keeper.kill();
  await web.api.post("/agents/coder/freeze", {});
  await web.api.post("/agents/coder/unfreeze", {});
  // The worker has room for one run, and the first never gets its reply, so only the freeze can have made room.
  expect(await approveAll(web, id)).toEqual(["a-1.txt", "a-2.txt"]);
});
