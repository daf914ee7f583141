import { call } from "@orpc/server";
import { beforeAll, describe, expect, test } from "vitest";
import { createToken } from "@/lib/access/tokens";
import { restAdapter } from "@/lib/api/rest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { readEvents } from "@/lib/platform/events/log";
import { createActor, withDatabase } from "@/lib/testing/database";
import { prove } from "@/lib/testing/proofs";
import { proofOperations } from "./operations";
import { openEnvelope } from "./statements";

withDatabase();

const rest = restAdapter(proofOperations);
const mission = {
  acceptance: [
    { id: "said", type: "output_contains", value: "Done" },
    { id: "paid", type: "business_outcome", claim: "The invoice was paid" },
  ],
};
let reviewer: unknown;
let authorization: string;

beforeAll(async () => {
  reviewer = await createActor("reviewer");
  authorization = `Bearer ${(await createToken(reviewer, { name: "Test", roles: ["viewer"] })).token}`;
});

const invoke = (name, input, actor = reviewer) => call(proofOperations[name], input, { context: { actor } });
const fetchRoute = (route) => rest(new Request(`http://127.0.0.1/api/v1${route}`, { headers: { authorization } }));
const store = (runId, data) => transact((tx) => tx.proof.update({ where: { runId }, data }));
const listed = async (query) => (await invoke("list", query)).items.map((item) => item.run_id);
const recordsIn = (text) => text.trimEnd().split("\n").map(JSON.parse).map(openEnvelope);

function edited(envelope, from, to) {
  const payload = Buffer.from(Buffer.from(envelope.payload, "base64").toString().replace(from, to));
  return JSON.stringify({ ...envelope, payload: payload.toString("base64") });
}

describe("reading a proof", () => {
  test("shows the signed payload, whatever the index columns say", async () => {
    const id = await prove({ mission, output: "No." });
    await store(id, { outcome: "succeeded", verification: "verified", simulation: true, agentId: "forged" });
    const signed = { outcome: "failed", verification: "failed", simulation: false, agent_id: "writer" };
    expect(await invoke("get", { id })).toMatchObject({ ...signed, signature_valid: true });
    expect((await invoke("list", { q: id })).items).toMatchObject([signed]);
  });

  test("says when the payload was edited", async () => {
    const id = await prove();
    await store(id, { envelope: edited((await invoke("get", { id })).envelope, "unverified", "verified") });
    expect((await invoke("get", { id })).signature_valid).toBe(false);
    expect((await invoke("list", { q: id })).items).toMatchObject([{ signature_valid: false }]);
  });

  test.each([
    ["another run's envelope", async () => JSON.stringify((await invoke("get", { id: await prove() })).envelope)],
    ["no envelope", async () => "{"],
  ])("refuses a row that holds %s, and the list names it", async (_name, replacement) => {
    const id = await prove();
    const { seq } = await store(id, { envelope: await replacement() });
    await expect(invoke("get", { id })).rejects.toThrow("damaged or replaced");
    expect(await invoke("list", { q: id })).toMatchObject({ items: [], unreadable: [seq] });
  });

  test.each(["proof", "proof/export"])("%s is 404 for no such run, and 409 until the run finishes", async (route) => {
    const id = `run_${route.length}`;
    expect((await fetchRoute(`/runs/${id}/${route}`)).status).toBe(404);
    const data = { id, status: "running", role: "worker", agentId: "a", revision: "r", startedById: "u" };
    await transact((tx) => tx.run.create({ data: { ...data, input: "", allowance: "{}" } }));
    expect((await fetchRoute(`/runs/${id}/${route}`)).status).toBe(409);
  });
});

describe("the list", () => {
  test("pages newest first", async () => {
    const ids = [await prove({ goalId: "paged" }), await prove({ goalId: "paged" }), await prove({ goalId: "paged" })];
    const first = await invoke("list", { goal_id: "paged", limit: 2 });
    const second = await invoke("list", { goal_id: "paged", limit: 2, cursor: first.next_cursor });
    expect([...first.items, ...second.items].map((item) => item.run_id)).toEqual(ids.toReversed());
    expect(second.next_cursor).toBeNull();
  });

  test("filters, from a query string too", async () => {
    const agentId = "filtered";
    const real = await prove({ agentId, ending: "failed" });
    const simulated = await prove({ agentId, simulation: true });
    const through = async (query) =>
      (await (await fetchRoute(`/proofs?agent_id=${agentId}&${query}`)).json()).items.map((item) => item.run_id);
    expect(await through("simulation=false")).toEqual([real]);
    expect(await through("outcome=failed")).toEqual([real]);
    expect(await through("verification=unverified")).toEqual([simulated]);
    expect(await listed({ agent_id: agentId, simulation: true })).toEqual([simulated]);
  });

  test.each(["simulation=maybe", "cursor=abc", "agent=a"])("refuses %s by name", async (query) => {
    const answer = await (await fetchRoute(`/proofs?${query}`)).json();
    expect(answer).toEqual({ code: "invalid_input", message: expect.stringMatching(`^${query.split("=")[0]}:`) });
  });

  test("searches inputs, agents, run ids and hashes, in any case", async () => {
    const id = await prove({ agentId: "Night-Owl", input: "Prüfe\0die\n  ÜBERSICHT" });
    const { hash } = await invoke("get", { id });
    for (const q of ["die übersicht", "night-owl", id, hash.toUpperCase()]) {
      expect(await listed({ q })).toEqual([id]);
    }
  });

  test("takes the wildcards of SQL as text", async () => {
    const literal = await prove({ input: "cut 50% of a_b in c\\d" });
    await prove({ input: "cut 500 of axb in cd" });
    for (const q of ["50%", "a_b", "c\\d", "%"]) {
      expect(await listed({ q })).toEqual([literal]);
    }
  });
});

describe("an attestation", () => {
  test("stands beside the check, names the person and the proof, and changes neither proof nor score", async () => {
    const id = await prove({ mission, goalId: "goal_1", unitId: "unit_1" });
    const [before, tallies] = [await invoke("get", { id }), await db().tally.findMany()];
    await invoke("attest", { id, check_id: "paid", holds: false });
    const latest = await invoke("attest", { id, check_id: "paid", holds: true, notes: "Seen in the bank" });

    const after = await invoke("get", { id });
    expect(after).toMatchObject({ hash: before.hash, verification: "unverified" });
    expect(after.checks).toMatchObject([
      { id: "said", attestation: null },
      { id: "paid", status: "unknown", attestation: { holds: true, notes: "Seen in the bank", signature_valid: true } },
    ]);
    expect(after.attestations).toEqual([expect.objectContaining({ holds: false }), latest]);
    expect(openEnvelope(latest.envelope).predicate).toMatchObject({
      proof_hash: before.hash,
      claim: "The invoice was paid",
      person: { id: reviewer.id, name: reviewer.name },
    });
    expect(await db().tally.findMany()).toEqual(tallies);
    expect(await readEvents("goal_1", 1, 10)).toMatchObject([
      { type: "proof.attested", unit_id: "unit_1", actor: { id: reviewer.id }, data: { run_id: id, holds: true } },
    ]);
  });

  test("of a run outside any goal goes on the run's stream", async () => {
    const id = await prove({ mission });
    await invoke("attest", { id, check_id: "paid", holds: true });
    expect(await readEvents(id, 0, 10)).toMatchObject([{ type: "proof.attested" }]);
  });

  test("shows when it was edited", async () => {
    const id = await prove({ mission });
    const made = await invoke("attest", { id, check_id: "paid", holds: false });
    const envelope = edited(made.envelope, '"holds":false', '"holds":true');
    await transact((tx) => tx.attestation.update({ where: { id: made.id }, data: { envelope } }));
    expect((await invoke("get", { id })).checks[1].attestation.signature_valid).toBe(false);
  });

  test.each([
    ["a member", { mission }, "paid", "member", "needs the reviewer"],
    ["another kind of check", { mission }, "said", "reviewer", 'Use one of "paid"'],
    ["a run with no claim", {}, "paid", "reviewer", "This run has none"],
    ["a simulation", { mission, simulation: true }, "paid", "reviewer", "simulation"],
  ])("is refused for %s", async (_name, facts, check_id, role, message) => {
    const id = await prove(facts);
    await expect(invoke("attest", { id, check_id, holds: true }, await createActor(role))).rejects.toThrow(message);
    expect((await invoke("get", { id })).attestations).toEqual([]);
  });
});

describe("an export", () => {
  test("of one proof downloads as JSON Lines under a head that names it", async () => {
    const id = await prove();
    const response = await fetchRoute(`/runs/${id}/proof/export`);
    const [head, proof] = recordsIn(await response.text());
    expect(response.headers.get("content-type")).toBe("application/jsonl");
    expect(response.headers.get("content-disposition")).toBe(`attachment; filename="reins-proof-${id}.jsonl"`);
    expect(head.predicate.only).toEqual({ seq: proof.predicate.seq, hash: proof.hash });
  });

  test("of the chain comes in pieces, and leaves out what is signed after it starts", async () => {
    await transact((tx) => tx.proof.deleteMany({ where: { envelope: "{" } }));
    const ids = await Promise.all(Array.from({ length: 210 }, () => prove({ mission })));
    const lines = 1 + (await db().proof.count()) + (await db().attestation.count());
    const response = await fetchRoute("/proofs/export");
    await prove();
    await invoke("attest", { id: ids.at(-1), check_id: "paid", holds: true });

    const pieces = [];
    for await (const piece of response.body) {
      pieces.push(piece);
    }
    const records = recordsIn(Buffer.concat(pieces).toString());
    expect(pieces.length).toBeGreaterThan(3);
    expect(records).toHaveLength(lines);
    expect(records[0].predicate.latest.hash).toBe(records.at(-1).hash);
  });

  test("is described as JSON Lines", async () => {
    const { paths } = await (await fetchRoute("/openapi.json")).json();
    expect(Object.keys(paths["/proofs/export"].get.responses[200].content)).toEqual(["application/jsonl"]);
  });
});
