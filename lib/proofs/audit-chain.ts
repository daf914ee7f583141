import { plural } from "@/lib/base/text";
import { isSignedBy, type PublicKey } from "./envelope";
import type { HeadRecord, ProofRecord } from "./schema";
import { ATTESTATION, HEAD, type Opened, PROOF, VERDICT } from "./statements";

/** `hash` is null for a proof whose signature failed, so that one edit is not reported again as a broken link. */
type Last = { seq: number; hash: string | null; attestationId: string };

/**
 * Follows the records of an export in the order given, and reports each way in which they differ from what was
 * signed. Of a proof that it has passed, it keeps only the number.
 */
export class ChainAudit {
  head: HeadRecord | null = null;
  lastProof: (ProofRecord & { hash: string }) | null = null;
  proofs = 0;
  attestations = 0;

  readonly #seen = new Set<number>();
  readonly #awaited: Set<string>;
  #last: Last | null = null;
  #sawHead = false;

  /** `knownHashes` are of proofs that the export must hold, known from somewhere else. */
  constructor(
    readonly key: PublicKey,
    knownHashes: string[],
  ) {
    this.#awaited = new Set(knownHashes);
  }

  /** Returns what is wrong with the next record, if anything is. */
  take(record: Opened): string | null {
    const signed = isSignedBy(record.envelope, this.key);
    const fault = this.#follow(record, signed);
    if (signed) {
      return fault;
    }
    const claimsThisKey = record.envelope.signatures.every(({ keyid = this.key.id }) => keyid === this.key.id);
    return `${nameOf(record)} ${claimsThisKey ? "was edited: its signature does not match" : "was signed by another key"}`;
  }

  /** Returns what is wrong with the export as a whole. */
  *finish(): Generator<string> {
    if (!this.#sawHead && this.proofs > 1) {
      yield "The signed head was removed from the first line, so a cut-off tail would not show";
    }
    if (this.head) {
      yield* this.#missingProofs(this.head);
      if (this.attestations !== this.head.attestations) {
        yield `The head lists ${plural(this.head.attestations, "attestation")}, and the file holds ${this.attestations}`;
      }
    } else if (this.proofs === 0) {
      yield "The file holds no proof";
    }
    for (const hash of this.#awaited) {
      yield `No intact proof has the hash ${hash}: it was cut off or replaced, or the file was exported without it`;
    }
  }

  #follow(record: Opened, signed: boolean): string | null {
    switch (record.predicateType) {
      case HEAD:
        return this.#followHead(record.predicate, signed);
      case PROOF:
        return this.#followProof(record, signed);
      case ATTESTATION:
      case VERDICT:
        return this.#followAttestation(record);
    }
  }

  #followHead(head: HeadRecord, signed: boolean): string | null {
    if (this.#sawHead) {
      return "The head is duplicated. Check one export at a time";
    }
    this.#sawHead = true;
    this.head = signed ? head : null;
    return this.proofs + this.attestations > 0 ? "The head was reordered: it belongs on the first line" : null;
  }

  #followProof(proof: Opened<typeof PROOF>, signed: boolean): string | null {
    const { predicate, hash } = proof;
    const fault = this.#placeFault(proof);
    this.proofs += 1;
    this.lastProof = { ...predicate, hash };
    this.#seen.add(predicate.seq);
    this.#last = { seq: predicate.seq, hash: signed ? hash : null, attestationId: "" };
    if (signed) {
      this.#awaited.delete(hash);
    }
    return fault && `${nameOf(proof)} ${fault}`;
  }

  #placeFault({ predicate: { seq, previous }, hash }: Opened<typeof PROOF>): string | null {
    const last = this.#last;
    if (this.#seen.has(seq)) {
      return "is duplicated";
    }
    if (last && seq < last.seq) {
      return `was reordered: it comes after proof ${last.seq}`;
    }
    if (last?.hash && seq === last.seq + 1 && previous !== last.hash) {
      return `does not link to the proof ${last.seq} in this file: one of the two was replaced`;
    }
    if (!this.head) {
      return null;
    }
    const [first, end] = spanOf(this.head);
    if (seq < first || seq > end) {
      return "was added: the head does not list it";
    }
    return seq === end && hash !== (this.head.only ?? this.head.latest)?.hash
      ? "is not the one that the head names"
      : null;
  }

  #followAttestation(attestation: Opened<typeof ATTESTATION | typeof VERDICT>): string | null {
    const { id, proof_hash } = attestation.predicate;
    const last = this.#last;
    this.attestations += 1;
    if (!last || (last.hash !== null && last.hash !== proof_hash)) {
      return `${nameOf(attestation)} does not follow its proof`;
    }
    if (id <= last.attestationId) {
      return `${nameOf(attestation)} was ${id === last.attestationId ? "duplicated" : "reordered"}`;
    }
    last.attestationId = id;
    return null;
  }

  *#missingProofs(head: HeadRecord): Generator<string> {
    const [first, end] = spanOf(head);
    const present = [...this.#seen].filter((seq) => seq >= first && seq <= end).sort((a, b) => a - b);
    let due = first;
    for (const seq of present) {
      if (seq > due) {
        yield `${nameRange(due, seq - 1)} removed`;
      }
      due = seq + 1;
    }
    if (due <= end) {
      yield `The tail was cut off: ${nameRange(due, end).toLowerCase()} removed, and the head ends at ${end}`;
    }
  }
}

function spanOf({ only, latest }: HeadRecord): [first: number, end: number] {
  return only ? [only.seq, only.seq] : [1, latest?.seq ?? 0];
}

function nameRange(first: number, end: number): string {
  return first === end ? `Proof ${first} was` : `Proofs ${first} to ${end} were`;
}

function nameOf({ predicateType, predicate }: Opened): string {
  switch (predicateType) {
    case HEAD:
      return "The head";
    case PROOF:
      return `Proof ${predicate.seq} (${predicate.run_id})`;
    case ATTESTATION:
      return `The attestation ${predicate.id} (${predicate.run_id})`;
    case VERDICT:
      return `The verdict on the replay ${predicate.run_id}`;
  }
}
