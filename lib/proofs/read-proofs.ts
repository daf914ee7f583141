import { found, ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import type { Prisma } from "@/prisma/generated/client";
import { proofKey } from "./proof-key";
import { type ProofPage, type ProofQuery, type ProofView, proofSummary, sha256Hex } from "./schema";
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

function matching(q: string | undefined): Prisma.ProofWhereInput {
  if (!q) {
    return {};
  }
  const text = searchForm(q);
  return sha256Hex.safeParse(text).success ? { hash: text } : { searchText: { contains: text } };
}

/** Newest first. */
export async function listProofs(query: ProofQuery): Promise<ProofPage> {
  const { cursor, limit, outcome, verification, simulation } = query;
  const filter = { agentId: query.agent_id, goalId: query.goal_id, outcome, verification, simulation };
  // The numbers come first and alone, so that an index can answer without a look at the wide rows.
  const matches = await db().proof.findMany({
    where: { ...filter, ...matching(query.q), seq: cursor ? { lt: Number(cursor) } : undefined },
    orderBy: { seq: "desc" },
    take: limit + 1,
    select: { seq: true },
  });
  const page = matches.slice(0, limit).map(({ seq }) => seq);
  const rows = await db().proof.findMany({ where: { seq: { in: page } }, orderBy: { seq: "desc" }, select });
  const shown = rows.map((row) => ({ seq: row.seq, view: viewOf(row) }));
  return {
    items: shown.flatMap(({ view }) => (view ? [proofSummary.parse(view)] : [])),
    unreadable: shown.flatMap(({ view, seq }) => (view ? [] : [seq])),
    next_cursor: matches.length > limit ? String(page.at(-1)) : null,
  };
}
