import { stringify } from "yaml";
import { canonicalJson } from "@/lib/base/canonical-json";
import { ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import { sha256 } from "@/lib/platform/secrets";
import { type Definition, definition } from "./definition";
import type { LlmChoice } from "./llm-choice";
import type { Revision } from "./revisions";

function withModel({ agentId, definition: base }: Revision, choice: LlmChoice, field: string): Definition {
  if (!base.llm) {
    throw new ReinsError("invalid_input", `${field}: "${agentId}" is an outside agent, which chooses its own model.`);
  }
  const given = Object.entries(choice).filter(([, value]) => value !== undefined);
  return definition.parse({ ...base, llm: { ...base.llm, ...Object.fromEntries(given) } });
}

export async function checkChoice(reader: Reader, revision: Revision, choice: LlmChoice, field: string): Promise<void> {
  withModel(revision, choice, field);
  const { provider } = choice;
  if (provider !== undefined && (await reader.provider.count({ where: { id: provider } })) === 0) {
    throw new ReinsError("invalid_input", `${field}.provider: There is no provider "${provider}". Connect it first.`);
  }
}

/** The revision with another model. It is stored like any other, so a proof names exactly what ran, but it never serves. */
export async function variantOf(tx: Tx, base: Revision, choice: LlmChoice, authorId: string): Promise<Revision> {
  const { agentId } = base;
  const varied = withModel(base, choice, "llm");
  const canonical = canonicalJson(varied);
  const hash = sha256(canonical);
  const { rolledBack } = await tx.agentRevision.upsert({
    where: { agentId_hash: { agentId, hash } },
    create: { agentId, hash, definition: canonical, yaml: stringify(varied), authorId, variantOf: base.hash },
    update: {},
  });
  if (rolledBack) {
    throw new ReinsError("conflict", `With this model, "${agentId}" is a revision that was rolled back.`);
  }
  return { agentId, hash, definition: varied, rolledBack };
}
