import { isSignedBy, type PublicKey } from "./envelope";
import type { AttestationView, ProofView } from "./schema";
import { ATTESTATION, openEnvelope, PROOF } from "./statements";

/** Null when `envelope` holds no proof. Everything comes from the signed payloads, and each signature is checked. */
export function viewProof(envelope: unknown, attestationEnvelopes: unknown[], key: PublicKey): ProofView | null {
  const proof = openEnvelope(envelope);
  if (proof?.predicateType !== PROOF) {
    return null;
  }
  const attestations = attestationEnvelopes.flatMap((one) => viewAttestation(one, proof.hash, key) ?? []);
  const latest = new Map(attestations.map(({ envelope: _envelope, ...said }) => [said.check_id, said]));
  return {
    ...proof.predicate,
    hash: proof.hash,
    signature_valid: isSignedBy(proof.envelope, key),
    checks: proof.predicate.checks.map((check) => ({ ...check, attestation: latest.get(check.id) ?? null })),
    attestations,
    envelope: proof.envelope,
  };
}

function viewAttestation(envelope: unknown, proofHash: string, key: PublicKey): AttestationView | null {
  const opened = openEnvelope(envelope);
  if (opened?.predicateType !== ATTESTATION) {
    return null;
  }
  const valid = opened.predicate.proof_hash === proofHash && isSignedBy(opened.envelope, key);
  return { ...opened.predicate, signature_valid: valid, envelope: opened.envelope };
}
