import { all, verifiedChain } from "../keeping-fixture";

/** What each record says that neither the date nor the data folder changes. */
const FIELDS = {
  "/providers": ["kind", "base_url"],
  "/projects": ["target_branch"],
  "/agents": ["revision", "yaml", "frozen"],
  "/goals": ["title", "objective", "status", "spent_usd"],
  "/runs": ["revision", "status", "input", "output", "error", "cost_usd"],
  "/proposals": ["unit_id", "gate", "status", "commit", "files", "evidence"],
  "/regression-checks": ["status"],
  "/undo/changes": ["title", "status"],
};

const UNIT_FIELDS = ["id", "key", "parent_id", "forked_from", "status", "attempts", "run_ids", "output"];

const pick = (record, fields) => Object.fromEntries(fields.map((field) => [field, record[field]]));

/** An instance's data as its API tells it, by route. */
export async function readBack(server) {
  const { api } = server;
  const answers = { proofs: await verifiedChain(server) };
  for (const [list, fields] of Object.entries(FIELDS)) {
    for (const { id } of await all(api, list)) {
      answers[`${list}/${id}`] = pick(await api.get(`${list}/${id}`), fields);
    }
  }
  for (const { id } of await all(api, "/goals")) {
    const [{ units }, events] = [await api.get(`/goals/${id}`), await all(api, `/goals/${id}/events`)];
    answers[`/goals/${id}`].units = units.map((unit) => pick(unit, UNIT_FIELDS));
    answers[`/goals/${id}/events`] = events.map((event) => pick(event, ["seq", "type", "unit_id", "data"]));
  }
  for (const { id } of await all(api, "/agents")) {
    const releases = await all(api, `/agents/${id}/releases`);
    answers[`/agents/${id}/releases`] = releases.map((release) => pick(release, ["id", "revision", "stage"]));
  }
  return answers;
}
