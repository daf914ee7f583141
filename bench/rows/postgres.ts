// Graphs of one-call tasks through one server on PostgreSQL, against DBOS's queued workflows on the same PostgreSQL.
import { createDatabase, startPostgres } from "@/lib/testing/postgres";
import { startServer } from "@/lib/testing/server";
import { addAgent } from "../agent";
import type { Comparison } from "../comparison";
import { race, startModel } from "../graph/race";
import { stagesOf } from "../graph/stages";
import { dbos } from "../peers/dbos";

export async function* measure(): AsyncGenerator<Comparison> {
  const postgres = await startPostgres({ durable: true });
  const model = await startModel();
  const server = await startServer({ env: { REINS_DATABASE_URL: await createDatabase(postgres.url) } });
  await addAgent(server.api, model.url);
  const peer = await dbos(model.url, await createDatabase(postgres.url));
  yield await race({ name: "postgres/50-of-10", copies: 50, stages: stagesOf([1, 8, 1]) }, server.api, peer.engine);
  await peer.stop();
  await server.stop();
  model.stop();
  await postgres.stop();
}
