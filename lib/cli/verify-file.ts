import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ChainAudit } from "@/lib/proofs/audit-chain";
import { keyFromId, type PublicKey } from "@/lib/proofs/envelope";
import { envelope } from "@/lib/proofs/schema";
import { type Opened, openEnvelope } from "@/lib/proofs/statements";
import { viewProof } from "@/lib/proofs/views";
import type { FileRecord } from "./verify-records";

export type Trust = { key: PublicKey | null; knownHashes: string[] };

/** `audit` is null when every envelope was too damaged to read. */
export type Findings = { audit: ChainAudit | null; faults: Faults };

const KEPT_FAULTS = 20;

/** The answer of `GET /runs/{id}/proof`: envelopes, with a copy of what they say that nothing signs. */
const answer = z.looseObject({
  envelope: z.looseObject({}),
  attestations: z.array(z.looseObject({ envelope: z.unknown() })).optional(),
  replay: z.looseObject({ envelope: z.unknown() }).nullish(),
});

type Answer = z.infer<typeof answer>;

function attestationsOf({ attestations = [], replay }: Answer): unknown[] {
  return [...attestations, ...(replay ? [replay] : [])].map((one) => one.envelope);
}

function envelopesIn(value: unknown, given: Answer | undefined): unknown[] {
  return given ? [given.envelope, ...attestationsOf(given)] : [value];
}

function copyFault(given: Answer | undefined, audit: ChainAudit | null): string | null {
  const signed = given && audit && viewProof(given.envelope, attestationsOf(given), audit.key);
  if (!given || !signed?.signature_valid) {
    return null;
  }
  const edited = Object.entries(signed)
    .filter(([field, value]) => field !== "envelope" && field in given && !isDeepStrictEqual(given[field], value))
    .map(([field]) => field);
  return edited.length > 0 ? `Proof ${signed.seq} was edited outside its envelope, in ${edited.join(", ")}` : null;
}

function unreadable(value: unknown): string {
  const fault = value === undefined ? "is not valid JSON" : "is not a record that Reins signs";
  return `What starts here ${fault}: it was added, edited or cut short`;
}

function claimedKey(record: Opened): PublicKey {
  const key = keyFromId(record.envelope.signatures[0]?.keyid);
  if (!key) {
    throw new Error("The file names no key. Give the server's with --key.");
  }
  return key;
}

class Faults {
  /** The first few of `count`. */
  readonly kept: string[] = [];
  count = 0;

  add(fault: string | null, line?: number): void {
    if (fault === null) {
      return;
    }
    this.count += 1;
    if (this.kept.length < KEPT_FAULTS) {
      this.kept.push(line ? `Line ${line}: ${fault}.` : `${fault}.`);
    }
  }
}

/** Throws when the file holds no envelope at all, since that is another file rather than a changed one. */
export async function verifyRecords(records: AsyncIterable<FileRecord>, trust: Trust): Promise<Findings> {
  const faults = new Faults();
  let audit: ChainAudit | null = null;
  let sawEnvelope = false;
  for await (const { line, value } of records) {
    const given = answer.safeParse(value).data;
    for (const part of envelopesIn(value, given)) {
      const record = openEnvelope(part);
      if (record) {
        audit ??= new ChainAudit(trust.key ?? claimedKey(record), trust.knownHashes);
        faults.add(audit.take(record), line);
      } else {
        sawEnvelope ||= envelope.safeParse(part).success;
        faults.add(unreadable(part), line);
      }
    }
    faults.add(copyFault(given, audit), line);
  }
  for (const fault of audit?.finish() ?? []) {
    faults.add(fault);
  }
  if (!audit && !sawEnvelope) {
    throw new Error(`It holds no proof. ${faults.kept[0] ?? "It is empty."} Give an export as it was downloaded.`);
  }
  return { audit, faults };
}
