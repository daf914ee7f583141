// What people bring, and what is too much, through each way into the server.
import * as fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { createToken } from "@/lib/access/tokens";
import { limits } from "@/lib/base/limits";
import { operationsIn } from "@/lib/cli/operation-table";
import { createActor } from "@/lib/testing/database";
import { createAgent, finishedRun, reins, withRuntime } from "@/lib/testing/runtime";
import { freePort } from "@/lib/testing/server";
import { markOf } from "./cursors";
import { handleRest, handleRpc } from "./handlers";
import { handleMcp } from "./mcp/handle-mcp";
import { describeApi } from "./openapi";
import { router } from "./router";

withRuntime();

let headers: Record<string, string>;

beforeEach(async () => {
  const { token } = await createToken(await createActor("admin"), { name: "Test", roles: ["admin"] });
  headers = {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  await reins.agents.save({ id: "coder", yaml: "id: coder\nllm: {provider: local, model: small}" });
});

async function send(handle, method, path, body) {
  const response = await handle(new Request(`http://127.0.0.1/api${path}`, { method, headers, body }));
  return { status: response.status, answer: await response.json() };
}

/** Each takes a goal's JSON text, and gives the goal or the refusal. */
const createGoal = {
  REST: async (json) => (await send(handleRest, "POST", "/v1/goals", json)).answer,
  RPC: async (json) => (await send(handleRpc, "POST", "/rpc/goals/create", `{"json": ${json}}`)).answer.json,
  MCP: async (json) => {
    const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "goals_create", "arguments": ${json}}}`;
    const { answer } = await send(handleMcp, "POST", "/mcp", call);
    return answer.error ?? JSON.parse(answer.result.content[0].text);
  },
};

const goalWith = (fields) => `{"title": "T", "objective": "O", ${fields}}`;
const tasksOf = (count, prompt = "Go") =>
  `"tasks": ${JSON.stringify(Array.from({ length: count }, (_, n) => ({ id: `t${n}`, agent_id: "coder", prompt })))}`;
const forksOf = (count) =>
  `"experiment": ${JSON.stringify({ strategy: "library", forks: Array.from({ length: count }, (_, n) => ({ agent_id: "coder", constraint: `Way ${n}` })) })}`;

describe.each(["REST", "MCP"])("over %s", (way) => {
  test("tasks as someone typed them make the same draft as clean ones", async () => {
    const typed = `"tasks": [ // Two of them\r
      {"id": 1.10, "agent_id": " coder ", "prompt": "Привет", "settings": {"target": "Direct", "max_auto_retries": "2"}},\r
      {"id": 2, "agent_id": "coder", "prompt": "你好", "depends_on": [1.10], "budget": {"max_duration_ms": "2 min"}},\r
    ]`;
    expect((await createGoal[way](goalWith(typed))).draft.tasks).toEqual([
      {
        id: "1.10",
        agent_id: "coder",
        prompt: "Привет",
        depends_on: [],
        settings: { target: "direct", max_auto_retries: 2 },
      },
      { id: "2", agent_id: "coder", prompt: "你好", depends_on: ["1.10"], budget: { max_duration_ms: 120_000 } },
    ]);
  });

  test("a duration that could mean two things is refused with both", async () => {
    const typed = '"tasks": [{"id": "a", "agent_id": "coder", "prompt": "A", "budget": {"max_duration_ms": "2M"}}]';
    const answer = await createGoal[way](goalWith(typed));
    expect(JSON.stringify(answer)).toContain("max_duration_ms: M could mean minutes or millions");
  });

  test("a fork's model keeps its digits", async () => {
    const forks = '[{"agent_id": "coder", "llm": {"model": 4.10}}, {"agent_id": "coder", "llm": {"model": 4.0}}]';
    const { draft } = await createGoal[way](goalWith(`"experiment": {"strategy": "Multi_Model", "forks": ${forks}}`));
    expect(draft.experiment.forks.map(({ llm }) => llm.model)).toEqual(["4.10", "4.0"]);
  });
});

describe.each(Object.keys(createGoal))("over %s, a goal", (way) => {
  test.each([
    ["limit of 10 MB", () => tasksOf(1, "x".repeat(limits.requestBytes))],
    ["prompt limit of 256 KB", () => tasksOf(1, "é".repeat(limits.promptBytes / 2 + 1))],
    ["limit of 2000 tasks", () => tasksOf(limits.tasksPerGoal + 1)],
    ["limit of 16 forks", () => forksOf(limits.forksPerExperiment + 1)],
    ["nesting limit of 64", () => `"tasks": ${"[".repeat(100_000)}`],
    ["limit of 250000 values", () => `"tasks": [${"0,".repeat(limits.yamlTokens)}0]`],
  ])("is refused past the %s", async (words, fields) => {
    expect((await createGoal[way](goalWith(fields()))).message).toContain(words);
  });
});

test("a goal is taken right at each limit", async () => {
  const largest = [
    tasksOf(1, "é".repeat(limits.promptBytes / 2)),
    tasksOf(limits.tasksPerGoal),
    forksOf(limits.forksPerExperiment),
  ];
  for (const fields of largest) {
    expect(await createGoal.REST(goalWith(fields))).toMatchObject({ status: "draft" });
  }
});

describe("over REST, a fault in a body of several lines", () => {
  const refusalOf = async (task) =>
    (await createGoal.REST(goalWith(`"tasks": [\r\n{"id": "a", "prompt": "Go"}, // One\r\n${task}\r\n]`))).message;

  test.each([
    ['{"id": "b",\n"prompt": ["Go"]}', "Line 4: tasks[1].prompt: expected string, received array."],
    ['{"id": "b"\n}', "Line 3: tasks[1].prompt: This is required."],
    [
      '{"id": "b", "prompt": "Go",\n\n"titel": "B"}',
      'Line 5: tasks[1].titel: There is no such field. Did you mean "title"?',
    ],
  ])("is named at its line: %j", async (task, message) => {
    expect(await refusalOf(task)).toBe(message);
  });

  test("has no line where there is only one, or where the field is left out", async () => {
    expect((await createGoal.REST(`${goalWith('"tasks": 1')}\n`)).message).toMatch(/^tasks: /);
    expect((await send(handleRest, "POST", "/v1/runs", '{\n"input": "Go"}')).answer.message).toMatch(/^agent_id: /);
  });
});

describe("an agent file", () => {
  const clean = `id: notes
name: "2027"
llm: {provider: local, model: "4.10"}
system_prompt: |
  Итог: 要約
  Be brief.
tools: [shell]
mission:
  acceptance: [{type: max_duration, duration: 2m}]
  limits: {max_duration: 2m}
`;
  const save = async (yaml) => (await send(handleRest, "PUT", "/v1/agents/notes", JSON.stringify({ yaml }))).answer;

  test.each([
    ["CRLF after a byte-order mark", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["a comment and a leading ---", `# Ours\n---\n${clean}`],
    ["numbers for text", clean.replaceAll('"', "")],
    ["stray spaces", clean.replace("id: notes", 'id:   " notes "  ')],
    ["an anchor", clean.replace("2m}]", "&brief 2m}]").replace("max_duration: 2m", "max_duration: *brief")],
    ["durations in other words", clean.replace("2m", "2 min").replace("2m", "2M")],
    ["choices in another case", clean.replace("type: max_duration", "type: Max_Duration").replace("shell", "Shell")],
  ])("with %s is the same revision", async (_name, yaml) => {
    const { revision } = await reins.agents.save({ id: "notes", yaml: clean });
    expect((await save(yaml)).revision).toBe(revision);
  });

  const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");

  test.each([
    ["agent file limit of 1 MB", `#${"x".repeat(limits.agentFileBytes)}`],
    ["prompt limit of 256 KB", `id: notes\nsystem_prompt: ${"x".repeat(limits.promptBytes + 1)}`],
    ["nesting limit of 64", "- ".repeat(65)],
    ["aliases expand past the limit of 1 MB", `a0: &a0 [x]\n${bomb}`],
  ])("is refused with the words: %s", async (words, yaml) => {
    expect((await save(yaml)).message).toContain(words);
  });
});

function nonsenseFor({ name, kind }) {
  const words = ["abc", "-1", "1.5", "0x10", "after."];
  if (name === "cursor") {
    return words;
  }
  return kind === "number" ? [...words, "", "9".repeat(30), `1&${name}=2`] : [];
}

test("every read refuses a cursor or a number that it cannot have meant, by name", async () => {
  const agent = await createAgent(() => ({ text: "Done." }));
  const ids = {
    agents: agent.id,
    runs: (await finishedRun({ agent_id: agent.id, input: "Go" })).id,
    goals: (await reins.goals.create({ title: "T", objective: "O", agent_id: agent.id })).id,
    releases: (await reins.agents.snapshot({ id: agent.id })).id,
    webhooks: (
      await reins.webhooks.create({ id: "hook", url: `http://127.0.0.1:${await freePort()}`, allow_private_host: true })
    ).id,
  };
  const reads = operationsIn(await describeApi(router)).filter(({ method }) => method === "GET");
  const surprises = [];
  for (const { path, fields } of reads) {
    const address = path.replace(/\{\w+\}/, ids[path.split("/")[1]] ?? "none");
    for (const [name, value] of fields.flatMap((field) => nonsenseFor(field).map((word) => [field.name, word]))) {
      const { status, answer } = await send(handleRest, "GET", `/v1${address}?${name}=${value}`);
      if (status !== 400 || !answer.message.includes(`${name}: `)) {
        surprises.push(`${address}?${name}=${value}: ${status}`);
      }
    }
  }
  expect(surprises).toEqual([]);
});

describe("a cursor", () => {
  const read = async (route, cursor = "") =>
    send(handleRest, "GET", `/v1${route}?limit=1${cursor && `&cursor=${cursor}`}`);

  test("leads on in the list that gave it, and every other list refuses it", async () => {
    const agent = await createAgent(() => ({ text: "Done." }));
    const runs = [];
    for (const input of ["One", "Two"]) {
      runs.push(await finishedRun({ agent_id: agent.id, input }));
      await reins.goals.create({ title: input, objective: "O", agent_id: agent.id });
    }
    const [goal] = (await reins.goals.list({})).items;
    const lists = [
      "/agents",
      "/providers",
      "/goals",
      "/runs",
      "/proofs",
      "/audit",
      ...runs.map(({ id }) => `/runs/${id}/steps`),
    ];
    await reins.providers.create({ id: "second", kind: "openai" });
    for (const list of lists) {
      const { items, next_cursor } = (await read(list)).answer;
      expect((await read(list, next_cursor)).answer.items).toEqual([expect.not.objectContaining(items[0])]);
      for (const other of [...lists.filter((one) => one !== list), "/inbox", `/goals/${goal.id}/events`]) {
        expect((await read(other, next_cursor)).status, `${list} in ${other}`).toBe(400);
      }
    }
  });

  test("is the same over MCP", async () => {
    await reins.agents.save({ id: "second", yaml: "id: second\nllm: {provider: local, model: small}" });
    const { next_cursor: cursor } = (await read("/agents")).answer;
    const listed = async (name) => {
      const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: { cursor, limit: 1 } } };
      return JSON.parse((await send(handleMcp, "POST", "/mcp", JSON.stringify(call))).answer.result.content[0].text);
    };
    expect(await listed("agents_list")).toEqual((await read("/agents", cursor)).answer);
    expect((await listed("projects_list")).message).toMatch(/^cursor: /);
  });
});

test("half of a character stops neither a save nor a write that has a key", async () => {
  headers["idempotency-key"] = "half";
  const yaml = 'id: half\nllm: {provider: local, model: small}\nname: "\\ud83d"\nsystem_prompt: \ud83d';
  expect((await send(handleRest, "PUT", "/v1/agents/half", JSON.stringify({ yaml }))).status).toBe(200);
});

test("no cursor makes a list fail", async () => {
  const cursor = fc.string({
    unit: fc.constantFrom("0", "999999999", "999999", ".", ".", "after.", "goal_", "\0", "é"),
    maxLength: 5,
  });
  const lists = fc.constantFrom(
    "/audit",
    "/agents",
    "/agents/coder/revisions",
    "/agents/coder/history",
    "/proofs",
    "/inbox",
  );
  await fc.assert(
    fc.property(lists, cursor, async (list, given) => {
      const marked = encodeURIComponent(markOf(list, {}) + given);
      const { status } = await send(handleRest, "GET", `/v1${list}?cursor=${marked}`);
      expect([200, 400]).toContain(status);
    }),
    { examples: [["/audit", "999999999999999.goal_.999999999"]] },
  );
});
