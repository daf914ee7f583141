// Makes a long history of a short one, by copying its finished work into the past, again and again.
import assert from "node:assert/strict";
import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Database as Connection } from "better-sqlite3";
import { decodeTime, encodeTime } from "ulid";
import { DAY_MS } from "@/lib/base/time-units";
import { DATABASE_FILE } from "@/lib/platform/db/sqlite";
import { keyPairOf } from "@/lib/proofs/envelope";
import { openEnvelope, PROOF, signStatement } from "@/lib/proofs/statements";
import { Database } from "../sqlite.mjs";

type Row = Record<string, unknown>;

export type Size = { runs: number; events: number };

/** Work comes at one rate, so a tenth of the history is the last month of the whole. */
export const RUNS_A_DAY = 310;

const GOALS = `SELECT id FROM Goal WHERE finishedAt IS NOT NULL
  AND id NOT IN (SELECT goalId FROM Proposal WHERE candidateSeq IS NOT NULL)`;
const RUNS = `SELECT id FROM Run WHERE goalId IN (${GOALS})
  OR (goalId IS NULL AND releaseId IS NULL AND finishedAt IS NOT NULL)`;
const UNITS = `SELECT id FROM Unit WHERE goalId IN (${GOALS})`;
const PROPOSALS = `SELECT id FROM Proposal WHERE goalId IN (${GOALS})`;
const CHANGES = "SELECT id FROM Change WHERE status = 'undone'";
const OWNERS = [GOALS, RUNS, UNITS, CHANGES].join(" UNION ");

/** The rows of each table that belong to finished work. What is still open is not copied, so the inbox stays as it is. */
const FINISHED = {
  Goal: `id IN (${GOALS})`,
  Unit: `id IN (${UNITS})`,
  Dependency: `unitId IN (${UNITS})`,
  Note: `unitId IN (${UNITS})`,
  Signal: `goalId IN (${GOALS})`,
  Run: `id IN (${RUNS})`,
  Step: `runId IN (${RUNS})`,
  Question: `runId IN (${RUNS})`,
  Occurrence: `runId IN (${RUNS})`,
  Proposal: `id IN (${PROPOSALS})`,
  Review: `proposalId IN (${PROPOSALS})`,
  Conflict: `proposalId IN (${PROPOSALS})`,
  Change: `id IN (${CHANGES})`,
  ChangeStep: `changeId IN (${CHANGES})`,
  Receipt: `changeId IN (${CHANGES})`,
  Ledger: `substr(id, instr(id, ':') + 1) IN (${OWNERS})`,
  Stream: `id IN (${OWNERS})`,
  Event: `stream IN (${OWNERS})`,
};

const DATED =
  /(?<=(?:goal|unit|note|signal|run|step|question|proposal|review|conflict|change|receipt)_)\w{10}(?=\w{16})|\d{4}-\d\d-\d\dT[\d:.]{12}/g;

function earlier(time: string, ms: number): string {
  return time.includes(":")
    ? new Date(Date.parse(`${time}Z`) - ms).toISOString().slice(0, -1)
    : encodeTime(decodeTime(time.padEnd(26, "0").toUpperCase()) - ms).toLowerCase();
}

/** Moves every time in `text` back by `ms`, those that begin an id included. */
export function aged(text: string, ms: number): string {
  const moved = new Map<string, string>();
  return text.replace(DATED, (time) => {
    const then = moved.get(time) ?? earlier(time, ms);
    moved.set(time, then);
    return then;
  });
}

function inserter(database: Connection, table: string): (row: Row) => void {
  const columns = database.prepare(`SELECT * FROM "${table}"`).columns();
  const statement = database.prepare(`INSERT INTO "${table}" VALUES (${columns.map(({ name }) => `@${name}`)})`);
  return (row) => statement.run(row);
}

/** A proof states its run and its place in the chain, so the whole chain is signed anew. */
function signChain(database: Connection, dataDir: string, ages: number[]): void {
  const key = keyPairOf(createPrivateKey(readFileSync(path.join(dataDir, "keys/proof.key"))));
  const read = (where: string): string => {
    const rows = database.prepare<[], Row>(`SELECT * FROM Proof WHERE ${where} ORDER BY seq`).all();
    return JSON.stringify(
      rows.map((row) => ({ ...row, envelope: openEnvelope(JSON.parse(`${row.envelope}`))?.predicate })),
    );
  };
  const [finished, present] = [read(`runId IN (${RUNS})`), read("true")];
  database.exec("DELETE FROM Proof; INSERT INTO ProofText (ProofText) VALUES ('delete-all')");
  const insert = inserter(database, "Proof");
  let [seq, previous]: [number, string | null] = [0, null];
  for (const ms of [...ages, 0]) {
    for (const row of JSON.parse(ms === 0 ? present : aged(finished, ms))) {
      seq += 1;
      const { envelope, hash } = signStatement(
        { predicateType: PROOF, predicate: { ...row.envelope, seq, previous } },
        key,
      );
      insert({ ...row, seq, hash, envelope: JSON.stringify(envelope) });
      previous = hash;
    }
  }
}

/** The server must be stopped. */
export function multiply(dataDir: string, wanted: Size): void {
  const database = new Database(path.join(dataDir, DATABASE_FILE));
  database.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000");
  const count = (rows: string): number => Number(database.prepare(`SELECT count(*) FROM ${rows}`).pluck().get());
  const [runs, events] = [count(`Run WHERE ${FINISHED.Run}`), count(`Event WHERE ${FINISHED.Event}`)];
  const copies = Math.ceil(Math.max(wanted.runs / runs, wanted.events / events));
  const ages = Array.from({ length: copies }, (_, index) => (copies - index) * Math.ceil((runs / RUNS_A_DAY) * DAY_MS));
  const tables = Object.entries(FINISHED).map(([table, where]) => ({
    rows: JSON.stringify(database.prepare(`SELECT * FROM "${table}" WHERE ${where}`).all()),
    insert: inserter(database, table),
  }));
  database.exec("BEGIN");
  signChain(database, dataDir, ages);
  for (const ms of ages) {
    for (const { rows, insert } of tables) {
      JSON.parse(aged(rows, ms)).forEach(insert);
    }
  }
  database.exec("COMMIT");
  assert(count("Run") >= wanted.runs && count("Event") >= wanted.events);
  console.error(`Made a history of ${count("Run")} runs and ${count("Event")} events`);
  database.close();
}
