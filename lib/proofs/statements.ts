// The records that Reins signs, each as an in-toto Statement v1 in RFC 8785 form.
import { z } from "zod";
import { canonicalJson } from "@/lib/base/canonical-json";
import { sha256 } from "@/lib/platform/secrets";
import { type KeyPair, payloadOf, signEnvelope } from "./envelope";
import { attestationRecord, type Envelope, envelope, headRecord, proofRecord, verdictRecord } from "./schema";

const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";

export const PROOF = "urn:reins:run-proof:v1";
export const ATTESTATION = "urn:reins:attestation:v1";
export const VERDICT = "urn:reins:replay-verdict:v1";
export const HEAD = "urn:reins:export-head:v1";

const statement = z.discriminatedUnion("predicateType", [
  z.object({ predicateType: z.literal(PROOF), predicate: proofRecord }),
  z.object({ predicateType: z.literal(ATTESTATION), predicate: attestationRecord }),
  z.object({ predicateType: z.literal(VERDICT), predicate: verdictRecord }),
  z.object({ predicateType: z.literal(HEAD), predicate: headRecord }),
]);

export type Statement = z.infer<typeof statement>;

export type Signed = { envelope: Envelope; hash: string };

/** What an envelope says. Whether its signature holds is another question. */
export type Opened<Type = Statement["predicateType"]> = Extract<Statement, { predicateType: Type }> & Signed;

type Subject = { name: string; digest: Record<string, string> };

function subjectsOf({ predicateType, predicate }: Statement, key: KeyPair): Subject[] {
  const subject = (name: string, algorithm: string, digest: string | null): Subject[] =>
    digest === null ? [] : [{ name, digest: { [algorithm]: digest } }];
  switch (predicateType) {
    case PROOF:
      return [
        ...subject("input", "sha256", predicate.input_sha256),
        ...subject("output", "sha256", predicate.output_sha256),
        ...subject("final_tree", "gitTree", predicate.final_tree),
      ];
    case ATTESTATION:
    case VERDICT:
      return subject("proof", "sha256", predicate.proof_hash);
    case HEAD:
      return subject("key", "sha256", key.publicKey.fingerprint);
  }
}

export function signStatement(said: Statement, key: KeyPair): Signed {
  const json = canonicalJson({ _type: STATEMENT_TYPE, subject: subjectsOf(said, key), ...said });
  const payload = Buffer.from(json);
  return { envelope: signEnvelope(payload, key), hash: sha256(payload) };
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Null for anything but an envelope around one of these records. */
export function openEnvelope(value: unknown): Opened | null {
  const { data } = envelope.safeParse(value);
  if (!data) {
    return null;
  }
  const payload = payloadOf(data);
  const said = statement.safeParse(parseJson(payload.toString()));
  return said.success ? { ...said.data, envelope: data, hash: sha256(payload) } : null;
}
