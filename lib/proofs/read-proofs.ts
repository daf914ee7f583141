import { found, ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { type Found, NOT_SEARCHED, searchProofText } from "@/lib/platform/db/proof-text";
import type { Prisma } from "@/prisma/generated/client";
import { proofKey } from "./proof-key";
import {
  outcome,
  type ProofPage,
  type ProofQuery,
  type ProofView,
  proofSummary,
  sha256Hex,
  verification,
} from "./schema";
import { searchForm } from "./search-text";
import { parseJson } from "./statements";
import { viewProof } from "./views";

type Stored = { seq: number; runId: string; envelope: string; attestations?: { envelope: string }[] };

export type StoredProof = Required<Stored> & { hash: string };

const select = { seq: true, runId: true, envelope: true } as const;

function viewOf({ seq, runId, envelope, attestations = [] }: Stored): ProofView | null {
  const attested = attestations.map((one) => parseJson(one.envelope));
  const view = viewProof(parseJson(envelope), attested, proofKey().publicKey);
  // Another run's proof, copied into this row, carries a good signature.
  return view?.run_id === runId && view.seq === seq ? view : null;
}

export async function findProof(runId: string): Promise<StoredProof> {
  const attestations = { select: { envelope: true }, orderBy: { id: "asc" } } as const;
  const proof = await db().proof.findUnique({ where: { runId }, select: { ...select, hash: true, attestations } });
  if (proof) {
    return proof;
  }
  found(await db().run.findUnique({ where: { id: runId }, select: { id: true } }), "run", runId);
  throw new ReinsError("conflict", "This run has no proof yet. It gets one when it finishes: ask again then.");
}

export async function getProof(runId: string): Promise<ProofView> {
  const view = viewOf(await findProof(runId));
  if (!view) {
    throw new ReinsError(
      "conflict",
      "The stored proof of this run was damaged or replaced. Run `reins verify` on an export to see what else was, and restore a backup.",
    );
  }
  return view;
}

/** A search reads an index of its own, newest first. No index can serve a double negative, so none draws it away. */
function matching(q: string, query: ProofQuery): Prisma.ProofWhereInput {
  const text = searchForm(q);
  const agent = query.agent_id === undefined ? [] : [{ agentId: { not: query.agent_id } }];
  const ending = query.outcome === undefined ? [] : [{ outcome: { not: query.outcome } }];
  return {
    ...(sha256Hex.safeParse(text).success ? { hash: text } : { searchText: { contains: text } }),
    NOT: [...agent, ...ending],
    verification: query.verification,
    simulation: query.simulation,
  };
}

/**
 * One index serves every mix of these three filters, so long as each that is left out names all of its values. Prisma
 * takes no list of booleans, so those are two queries.
 */
function kindsOf({ simulation, ...query }: ProofQuery): Prisma.ProofWhereInput[] {
  return (simulation === undefined ? [false, true] : [simulation]).map((one) => ({
    agentId: query.agent_id,
    outcome: query.outcome ?? { in: outcome.options },
    verification: query.verification ?? { in: verification.options },
    simulation: one,
  }));
}

/** A hash or a goal leads to its few proofs by an index of its own. */
function searchIndex(query: ProofQuery, before: number | undefined, take: number): Found | Promise<Found> {
  const text = searchForm(query.q ?? "");
  if (query.goal_id !== undefined || sha256Hex.safeParse(text).success) {
    return NOT_SEARCHED;
  }
  const { agent_id: agentId, outcome, verification, simulation } = query;
  return searchProofText({ text, filter: { agentId, outcome, verification, simulation }, before, take });
}

/** The numbers come first and alone, so that an index can answer without a look at the wide rows. */
async function newestMatches(query: ProofQuery): Promise<number[]> {
  const [before, take] = [query.cursor ? Number(query.cursor) : undefined, query.limit + 1];
  const { reach, seqs } = await searchIndex(query, before, take);
  const rest = { goalId: query.goal_id, seq: { gt: reach || undefined, lt: before } };
  const filters = query.q ? [matching(query.q, query)] : kindsOf(query);
  const window = { orderBy: { seq: "desc" }, take, select: { seq: true } } as const;
  const matches = await Promise.all(
    filters.map((filter) => db().proof.findMany({ ...window, where: { ...filter, ...rest } })),
  );
  return [...seqs, ...matches.flat().map(({ seq }) => seq)].sort((a, b) => b - a);
}

/** Newest first. */
export async function listProofs(query: ProofQuery): Promise<ProofPage> {
  const { limit } = query;
  const matches = await newestMatches(query);
  const page = matches.slice(0, limit);
  const rows = await db().proof.findMany({ where: { seq: { in: page } }, orderBy: { seq: "desc" }, select });
  const shown = rows.map((row) => ({ seq: row.seq, view: viewOf(row) }));
  return {
    items: shown.flatMap(({ view }) => (view ? [proofSummary.parse(view)] : [])),
    unreadable: shown.flatMap(({ view, seq }) => (view ? [] : [seq])),
    next_cursor: matches.length > limit ? String(page.at(-1)) : null,
  };
}
