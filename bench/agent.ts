import type { Api } from "@/lib/testing/server";

/** The id of the agent, of its provider and of its model. */
export const AGENT = "worker";

/** The model has a price, so each call is reserved and settled against the budgets as a real one is. */
export async function addAgent(api: Api, modelUrl: string, id = AGENT): Promise<void> {
  const prices = { [id]: { input_per_mtok: 1, output_per_mtok: 1 } };
  await api.post("/providers", { id, kind: "openai_compatible", base_url: modelUrl, prices });
  await api.put(`/agents/${id}`, { yaml: `id: ${id}\nllm: {provider: ${id}, model: ${id}}\n` });
}
