import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { transact } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { maskSecrets } from "@/lib/platform/masking";
import { proofKey } from "./proof-key";
import { getProof } from "./read-proofs";
import type { AttestationRecord, AttestationView, NewAttestation, ProofView } from "./schema";
import { ATTESTATION, signStatement } from "./statements";

function claimToAttest(proof: ProofView, checkId: string): string {
  if (proof.simulation) {
    throw new ReinsError("conflict", "This run was a simulation, so it had no outcome. Attest to a real run.");
  }
  if (!proof.signature_valid) {
    throw new ReinsError("conflict", "This proof was changed after it was signed. Restore it from a backup first.");
  }
  const claims = proof.checks.filter((check) => check.type === "business_outcome");
  const claim = claims.find((check) => check.id === checkId);
  if (!claim) {
    const ids = claims.map((check) => `"${check.id}"`).join(", ");
    const advice = ids ? `Use one of ${ids}.` : "This run has none.";
    throw new ReinsError("invalid_input", `check_id: Only a business_outcome check can be attested. ${advice}`);
  }
  return claim.expected;
}

/** Signs a person's word on a business outcome. The proof, and so the score, stay as they are. */
export async function attest(actor: Actor, input: NewAttestation): Promise<AttestationView> {
  const { id: runId, check_id: checkId, holds } = input;
  const proof = await getProof(runId);
  const claim = claimToAttest(proof, checkId);
  const notes = input.notes ? maskSecrets(input.notes).toWellFormed() : null;
  return transact(async (tx) => {
    // Made inside the transaction, so that ids rise in the order of their commits. An export relies on that.
    const id = newId("attestation");
    const createdAt = new Date();
    const record: AttestationRecord = {
      id,
      run_id: runId,
      proof_hash: proof.hash,
      check_id: checkId,
      claim,
      holds,
      notes,
      person: { id: actor.id, name: actor.name },
      created_at: createdAt.toISOString(),
    };
    const { envelope } = signStatement({ predicateType: ATTESTATION, predicate: record }, proofKey());
    await tx.attestation.create({
      data: { id, runId, checkId, userId: actor.id, holds, notes, envelope: JSON.stringify(envelope), createdAt },
    });
    append(
      tx,
      { stream: proof.goal_id ?? runId, unitId: proof.unit_id, by: actor },
      { type: "proof.attested", data: { run_id: runId, check_id: checkId, holds } },
    );
    return { ...record, signature_valid: true, envelope };
  });
}
