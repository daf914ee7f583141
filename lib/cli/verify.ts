import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { Command } from "commander";
import { messageOf } from "@/lib/base/errors";
import { clip, oneLine, plural } from "@/lib/base/text";
import type { ChainAudit } from "@/lib/proofs/audit-chain";
import { keyFromId, type PublicKey } from "@/lib/proofs/envelope";
import { sha256Hex } from "@/lib/proofs/schema";
import { readLines } from "./read-lines";
import { type Findings, type Trust, verifyRecords } from "./verify-file";
import { readRecords } from "./verify-records";

export type VerifyOptions = { key?: string; head?: string[] };

export type Verdict = { exitCode: number; lines: string[] };

const INTACT = 0;
const TAMPERED = 1;
const UNCHECKED = 2;

const LONGEST_LINE = 500;

const EXIT_CODES = `
Exit codes:
  ${INTACT}  the file is as it was signed
  ${TAMPERED}  it is not
  ${UNCHECKED}  it could not be checked`;

export function verifyCommand(): Command {
  return new Command("verify")
    .description("Check an exported proof, or the whole chain")
    .argument("<file>", "An export, a DSSE envelope, or the answer of GET /runs/{id}/proof")
    .option("--key <pem>", "A file with the server's public key, from GET /proof-key")
    .option("--head <hash...>", "A proof that must be in the file, from a landed commit's Reins-Proof trailer")
    .addHelpText("after", EXIT_CODES)
    .showHelpAfterError()
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : UNCHECKED))
    .action(async (file: string, options: VerifyOptions) => {
      const { exitCode, lines } = await verify(file, options);
      (exitCode === UNCHECKED ? console.error : console.log)(lines.join("\n"));
      process.exitCode = exitCode;
    });
}

export async function verify(file: string, options: VerifyOptions): Promise<Verdict> {
  const { exitCode, lines } = await check(file, options).catch((error: unknown) => ({
    exitCode: UNCHECKED,
    lines: [`Cannot check ${file}. ${messageOf(error)}`],
  }));
  // The lines quote a file that nobody trusts yet, and a control character could redraw the terminal.
  return { exitCode, lines: lines.map((line) => oneLine(clip(line, LONGEST_LINE))) };
}

async function check(file: string, { key, head = [] }: VerifyOptions): Promise<Verdict> {
  const trust = { key: key === undefined ? null : await readKey(key), knownHashes: head.map(readHash) };
  const findings = await verifyRecords(readRecords(readLines(createReadStream(file))), trust);
  return verdictOn(findings, trust);
}

/** The answer of `GET /proof-key` will do as it is, with its line breaks escaped. */
async function readKey(file: string): Promise<PublicKey> {
  const text = await readFile(file, "utf8");
  const key = keyFromId(/-----BEGIN PUBLIC KEY-----([^-]*)-----END/.exec(text)?.[1]?.replace(/\\[rn]|\s/g, ""));
  if (!key) {
    throw new Error(`--key: ${file} holds no Ed25519 public key in PEM form. Save the answer of GET /proof-key.`);
  }
  return key;
}

function readHash(given: string): string {
  const hash = given.toLowerCase().replace("reins-proof:", "").trim();
  if (!sha256Hex.safeParse(hash).success) {
    throw new Error(`--head: "${given}" is not a proof's hash. Give all 64 digits of a Reins-Proof trailer.`);
  }
  return hash;
}

function verdictOn({ audit, faults }: Findings, trust: Trust): Verdict {
  const keyLines = audit ? describeKey(audit.key, trust) : [];
  if (!audit || faults.count > 0) {
    const more = faults.count > faults.kept.length ? [`And ${faults.count - faults.kept.length} more.`] : [];
    return {
      exitCode: TAMPERED,
      lines: [`Not intact: ${plural(faults.count, "fault")}.`, ...faults.kept, ...more, ...keyLines],
    };
  }
  const known = trust.knownHashes.map((hash) => `It holds the proof ${hash}.`);
  return { exitCode: INTACT, lines: [...describeContent(audit), ...known, ...keyLines] };
}

function describeContent({ head, lastProof, proofs, attestations }: ChainAudit): string[] {
  const attested = attestations > 0 ? ` and ${plural(attestations, "attestation")}` : "";
  if (!lastProof || head?.only === null) {
    return [`Intact: the whole chain as of ${head?.signed_at}, with ${plural(proofs, "proof")}${attested}.`];
  }
  const { seq, hash, run_id, agent_id, simulation, outcome, verification } = lastProof;
  return [
    `Intact: proof ${seq}${attested}. This says nothing of the rest of the chain.`,
    `${simulation ? "Simulation" : "Run"} ${run_id} of ${agent_id}: outcome ${outcome}, verification ${verification}.`,
    `Its hash is ${hash}.`,
  ];
}

function describeKey({ fingerprint }: PublicKey, trust: Trust): string[] {
  if (trust.key) {
    return [`Checked with the key given, whose fingerprint is ${fingerprint}.`];
  }
  return [
    `Checked with the key inside the file, whose fingerprint is ${fingerprint}.`,
    "Anyone can sign a file with a key of their own. Compare that fingerprint with the server's, or give --key.",
  ];
}
