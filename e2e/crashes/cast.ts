import type { Reply, SeenRequest } from "@/lib/testing/model-server";
import type { Api } from "@/lib/testing/server";

const USAGE = { input: 1000, output: 100 };

/** What each call costs at the prices below. */
export const CALL_USD = 0.0011;

/** It leaves behind a process that outlasts the trial, unless Reins ends it. */
const COMMAND = "sleep 900 >/dev/null 2>&1 & sleep 0.1";

function call(name: string, input: object): Reply {
  return { toolCalls: [{ name, input }] };
}

/** A piece of work is told "Write FILE as NAME". The replies depend only on the request, so a repeated call gets the same. */
function replyTo({ model, messages, turn }: SeenRequest): Reply {
  const [, file, name] = /Write (\S+) as (\S+)/.exec(messages[0]?.text ?? "") ?? [];
  const parts = ["a", "b"].map((id) => ({ id, prompt: `Write ${name}-${id}.txt as ${name}` }));
  const scripts: Record<string, Reply[]> = {
    planner: [call("submit_plan", { tasks: parts })],
    reviewer: [call("submit_review", { verdict: "approve", notes: "" })],
    coder: [call("write_file", { path: file, content: `${name}\n` }), call("shell", { command: COMMAND })],
  };
  return scripts[model]?.[turn] ?? { text: "Done." };
}

export function script(request: SeenRequest): Reply {
  return { ...replyTo(request), usage: USAGE };
}

/** Four agents, of which the writer has a stable release and a canary. */
export async function addCast(api: Api, modelUrl: string): Promise<void> {
  const ids = ["planner", "reviewer", "coder", "writer"];
  const prices = Object.fromEntries(ids.map((id) => [id, { input_per_mtok: 1, output_per_mtok: 1 }]));
  await api.post("/providers", { id: "test", kind: "openai_compatible", base_url: modelUrl, prices });
  const save = (id: string, more = ""): Promise<unknown> =>
    api.put(`/agents/${id}`, { yaml: `id: ${id}\nllm: {provider: test, model: ${id}}\n${more}` });
  for (const id of ids) {
    await save(id);
  }
  for (const stage of ["promote", "canary"]) {
    await save("writer", `description: ${stage}\nmission: {acceptance: [{type: output_contains, value: Done}]}`);
    const { id } = await api.post("/agents/writer/releases");
    await api.post(`/releases/${id}/${stage}`, { override_reason: "It is only load." });
  }
}
