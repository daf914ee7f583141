// An export is JSON Lines of DSSE envelopes: a signed head, then each proof in order, followed by its attestations.
import { db } from "@/lib/platform/db/connection";
import { proofKey } from "./proof-key";
import { findProof } from "./read-proofs";
import type { HeadRecord, Link } from "./schema";
import { HEAD, signStatement } from "./statements";

const PROOFS_PER_READ = 100;

type Exported = { envelope: string; attestations: { envelope: string }[] };

function latestLink(): Promise<Link | null> {
  return db().proof.findFirst({ orderBy: { seq: "desc" }, select: { seq: true, hash: true } });
}

function headLine(head: Omit<HeadRecord, "signed_at">): string {
  const predicate = { ...head, signed_at: new Date().toISOString() };
  return `${JSON.stringify(signStatement({ predicateType: HEAD, predicate }, proofKey()).envelope)}\n`;
}

function linesOf(proof: Exported): string {
  return [proof, ...proof.attestations].map(({ envelope }) => `${envelope}\n`).join("");
}

export async function exportProof(runId: string): Promise<ReadableStream<Uint8Array>> {
  const proof = await findProof(runId);
  const only = { seq: proof.seq, hash: proof.hash };
  const head = headLine({ latest: await latestLink(), only, attestations: proof.attestations.length });
  return new Blob([head, linesOf(proof)]).stream();
}

/** The chain as it stood when this was called. It is read as fast as it is taken, and no faster. */
export async function exportChain(): Promise<ReadableStream<Uint8Array>> {
  // Attestations are counted first, so that each one counted has its proof within the head.
  const attested = await db().attestation.aggregate({ _count: true, _max: { id: true } });
  const latest = await latestLink();
  const attestations = {
    where: { id: { lte: attested._max.id ?? "" } },
    orderBy: { id: "asc" },
    select: { envelope: true },
  } as const;
  let after = 0;
  return new ReadableStream({
    start(controller) {
      controller.enqueue(Buffer.from(headLine({ latest, only: null, attestations: attested._count })));
    },
    async pull(controller) {
      const proofs = await db().proof.findMany({
        where: { seq: { gt: after, lte: latest?.seq ?? 0 } },
        orderBy: { seq: "asc" },
        take: PROOFS_PER_READ,
        select: { seq: true, envelope: true, attestations },
      });
      const last = proofs.at(-1);
      if (!last) {
        controller.close();
        return;
      }
      after = last.seq;
      controller.enqueue(Buffer.from(proofs.map(linesOf).join("")));
    },
  });
}
