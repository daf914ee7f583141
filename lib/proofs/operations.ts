import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { asDownload, downloadOf } from "@/lib/platform/http/download";
import { attest } from "./attest";
import { exportChain, exportProof } from "./export-proofs";
import { proofKey } from "./proof-key";
import { getProof, listProofs } from "./read-proofs";
import { attestationView, newAttestation, proofPage, proofQuery, proofView } from "./schema";

const JSON_LINES = "application/jsonl";

const download = downloadOf(JSON_LINES);

export const proofOperations = {
  get: operation("read", { method: "GET", path: "/runs/{id}/proof", summary: "Read a finished run's proof" })
    .input(byId)
    .output(proofView)
    .handler(({ input }) => getProof(input.id)),

  list: operation("read", { method: "GET", path: "/proofs", summary: "Search the proofs, newest first" })
    .input(proofQuery)
    .output(proofPage)
    .handler(({ input }) => listProofs(input)),

  key: operation("read", { method: "GET", path: "/proof-key", summary: "Read the public key that checks proofs" })
    .output(z.object({ public_key: z.string().describe("Ed25519, as PEM."), fingerprint: z.string() }))
    .handler(() => {
      const { object, fingerprint } = proofKey().publicKey;
      return { public_key: object.export({ type: "spki", format: "pem" }).toString(), fingerprint };
    }),

  export: operation("read", { method: "GET", path: "/proofs/export", summary: "Download the whole chain of proofs" })
    .route({ outputStructure: "detailed" })
    .output(download)
    .handler(async () => asDownload("reins-proofs.jsonl", JSON_LINES, await exportChain())),

  exportOne: operation("read", { method: "GET", path: "/runs/{id}/proof/export", summary: "Download a run's proof" })
    .route({ outputStructure: "detailed" })
    .input(byId)
    .output(download)
    .handler(async ({ input }) => asDownload(`reins-proof-${input.id}.jsonl`, JSON_LINES, await exportProof(input.id))),

  attest: operation("proofs.attest", {
    method: "POST",
    path: "/runs/{id}/attestations",
    summary: "Say whether a run's business outcome holds",
    successStatus: 201,
  })
    .input(newAttestation)
    .output(attestationView)
    .handler(({ context, input }) => attest(context.actor, input)),
};
