/*
 * On SQLite, a trigram index says which proofs could hold a text, and each of those is then read to see if it does.
 * Proofs are only ever appended, so the index is whole up to its last entry, and the caller scans those after it.
 * PostgreSQL has no such index without an extension, so there it reaches no proof at all.
 */
import { Prisma, type Proof } from "@/prisma/generated/client";
import { sha256 } from "../secrets";
import { connections, db, type Reader } from "./connection";
import { execute, query } from "./driver";
import { transact } from "./transact";

const { join, raw, sql } = Prisma;

type Filter = Partial<Pick<Proof, "agentId" | "outcome" | "verification" | "simulation">>;

export type TextSearch = { text: string; filter: Filter; before: number | undefined; take: number };

/** The newest matches among the proofs up to `reach`. */
export type Found = { reach: number; seqs: number[] };

export const NOT_SEARCHED: Found = { reach: 0, seqs: [] };

/** Few enough that the longest texts hold up other writers only briefly. */
const PROOFS_AT_ONCE = 100;

/** It holds all that a search compares, so the wide rows stay unread. */
const NARROW_ROWS = raw('"Proof_seq_agentId_outcome_verification_simulation_searchText_idx"');

function hasIndex(): boolean {
  return connections().taps.reader.provider === "sqlite";
}

async function reachOf(reader: Reader): Promise<number> {
  const [last] = await query<{ seq: bigint }>(
    reader,
    sql`SELECT rowid AS seq FROM "ProofText" ORDER BY rowid DESC LIMIT 1`,
  );
  return Number(last?.seq ?? 0);
}

function givenIn(filter: Filter): [string, string | boolean][] {
  return Object.entries(filter).filter(([, value]) => value !== undefined);
}

/**
 * One trigram for each value, which no text holds, so the index can skip what a filter rules out. Two values that
 * share one only cost time. They are stored, so a migration must empty the index if this changes.
 */
function tagsOf(filter: Filter): string[] {
  return givenIn(filter).map(([column, value]) => `\u0001${sha256(`${column}=${value}`).slice(0, 2)}`);
}

/** As few as cover the text, since each costs a look into the index. None, if it is too short. */
function trigramsOf(text: string): string[] {
  return [...text.matchAll(/.{3}/gsu), ...text.matchAll(/.{3}$/gsu)].map(([trigram]) => trigram);
}

/** `text` must hold none of LIKE's special characters. */
export async function searchProofText({ text, filter, before = Infinity, take }: TextSearch): Promise<Found> {
  const trigrams = trigramsOf(text);
  if (!hasIndex() || trigrams.length === 0) {
    return NOT_SEARCHED;
  }
  const reach = await reachOf(db());
  const terms = [...new Set([...trigrams, ...tagsOf(filter)])].map((term) => `"${term.replaceAll('"', '""')}"`);
  const conditions = [
    sql`"ProofText" MATCH ${terms.join(" ")}`,
    // The index starts from a bound only if it is an integer, and a number is bound as a float.
    sql`"ProofText".rowid < ${BigInt(Math.min(before, reach + 1))}`,
    sql`"searchText" LIKE ${`%${text}%`}`,
    ...givenIn(filter).map(([column, value]) => sql`${raw(`"${column}"`)} = ${value}`),
  ];
  const rows = await query<{ seq: number }>(
    db(),
    sql`SELECT seq FROM "ProofText" CROSS JOIN "Proof" INDEXED BY ${NARROW_ROWS} ON seq = "ProofText".rowid
        WHERE ${join(conditions, " AND ")} ORDER BY "ProofText".rowid DESC LIMIT +${take}`,
  );
  return { reach, seqs: rows.map(({ seq }) => seq) };
}

/** Returns whether there may be more. */
function indexNextProofs(): Promise<boolean> {
  return transact(async (tx) => {
    const proofs = await tx.proof.findMany({
      where: { seq: { gt: await reachOf(tx) } },
      orderBy: { seq: "asc" },
      take: PROOFS_AT_ONCE,
      select: { seq: true, searchText: true, agentId: true, outcome: true, verification: true, simulation: true },
    });
    for (const { seq, searchText, ...filter } of proofs) {
      const text = searchText + tagsOf(filter).join("");
      await execute(tx, sql`INSERT INTO "ProofText" (rowid, text) VALUES (${BigInt(seq)}, ${text})`);
    }
    return proofs.length === PROOFS_AT_ONCE;
  });
}

/** Brings the index up to the newest proof. */
export async function indexProofText(stop: AbortSignal): Promise<void> {
  while (hasIndex() && (await indexNextProofs())) {
    stop.throwIfAborted();
  }
}
