import { newId } from "@/lib/base/ids";
import type { Tx } from "@/lib/platform/db/transact";
import { proofKey } from "./proof-key";
import type { VerdictRecord } from "./schema";
import { signStatement, VERDICT } from "./statements";

type Said = Omit<VerdictRecord, "id" | "created_at">;

/** Kept as an attestation of Reins's own, under whoever started the replay, so that each export of the proof holds it. */
export async function signVerdict(tx: Tx, said: Said, startedById: string): Promise<void> {
  const id = newId("attestation");
  const createdAt = new Date();
  const predicate = { ...said, id, created_at: createdAt.toISOString() };
  const { envelope } = signStatement({ predicateType: VERDICT, predicate }, proofKey());
  await tx.attestation.create({
    data: {
      id,
      runId: said.run_id,
      checkId: said.regression_check_id ?? said.backtest_id ?? "",
      userId: startedById,
      holds: said.verdict === "pass",
      envelope: JSON.stringify(envelope),
      createdAt,
    },
  });
}
