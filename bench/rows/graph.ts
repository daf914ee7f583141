// Graphs of one-call tasks through the server on SQLite, against LangGraph with its SQLite checkpointer.
import { startServer } from "@/lib/testing/server";
import { addAgent } from "../agent";
import type { Comparison } from "../comparison";
import { race, startModel } from "../graph/race";
import { stagesOf } from "../graph/stages";
import { langGraph } from "../peers/langgraph";

const shapes = [
  { name: "graph/50-of-10", copies: 50, stages: stagesOf([1, 8, 1]) },
  { name: "graph/fan-out", copies: 1, stages: stagesOf([1000]) },
  { name: "graph/chain", copies: 1, stages: stagesOf(Array(100).fill(1)) },
];

export async function* measure(): AsyncGenerator<Comparison> {
  const model = await startModel();
  const server = await startServer();
  await addAgent(server.api, model.url);
  const peer = langGraph(model.url);
  for (const shape of shapes) {
    yield await race(shape, server.api, peer);
  }
  await server.stop();
  model.stop();
}
