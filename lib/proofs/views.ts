import { isSignedBy, type PublicKey } from "./envelope";
import type { Envelope, ProofView } from "./schema";
import { ATTESTATION, openEnvelope, PROOF, VERDICT } from "./statements";

type Beside<Said> = { predicate: Said; envelope: Envelope };

/** Null when `envelope` holds no proof. Everything comes from the signed payloads, and each signature is checked. */
export function viewProof(envelope: unknown, attestationEnvelopes: unknown[], key: PublicKey): ProofView | null {
  const proof = openEnvelope(envelope);
  if (proof?.predicateType !== PROOF) {
    return null;
  }
  const beside = attestationEnvelopes.map(openEnvelope);
  const attestations = beside.flatMap((one) =>
    one?.predicateType === ATTESTATION ? viewBeside(one, proof.hash, key) : [],
  );
  const verdict = beside.find((one) => one?.predicateType === VERDICT);
  const latest = new Map(attestations.map(({ envelope: _envelope, ...said }) => [said.check_id, said]));
  return {
    ...proof.predicate,
    hash: proof.hash,
    signature_valid: isSignedBy(proof.envelope, key),
    checks: proof.predicate.checks.map((check) => ({ ...check, attestation: latest.get(check.id) ?? null })),
    attestations,
    replay: verdict ? viewBeside(verdict, proof.hash, key) : null,
    envelope: proof.envelope,
  };
}

function viewBeside<Said extends { proof_hash: string }>(
  { predicate, envelope }: Beside<Said>,
  proofHash: string,
  key: PublicKey,
): Said & { signature_valid: boolean; envelope: Envelope } {
  return { ...predicate, signature_valid: predicate.proof_hash === proofHash && isSignedBy(envelope, key), envelope };
}
