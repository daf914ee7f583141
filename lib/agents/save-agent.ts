import { isDeepStrictEqual } from "node:util";
import type { Actor } from "@/lib/access/actor";
import { can } from "@/lib/access/roles";
import { canonicalJson } from "@/lib/base/canonical-json";
import { ReinsError } from "@/lib/base/errors";
import { didYouMean } from "@/lib/base/issues";
import { describeFinding, type Remark } from "@/lib/base/read-document";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { sha256 } from "@/lib/platform/secrets";
import type { Definition } from "./definition";
import { refuseGateEdit } from "./gate-duty";
import { mcpToolWarnings } from "./mcp-tool-warnings";
import { matcherFaults } from "./output-matchers";
import { readDefinition } from "./read-definition";
import { loadRevision } from "./revisions";
import type { SavedAgent } from "./schema";

export type AgentSave = {
  id: string;
  yaml: string;
  /** The revision that the author started from, or null for a new agent. Absent saves whatever is there. */
  replaces?: string | null | undefined;
  sample?: boolean;
};

const SHOWN_ERRORS = 5;

export async function saveAgent(actor: Actor, { id, yaml, replaces, sample = false }: AgentSave): Promise<SavedAgent> {
  const { value, errors, warnings } = readDefinition(yaml, (read) => [...idFaults(read, id), ...matcherFaults(read)]);
  if (!value) {
    throw new ReinsError("invalid_input", errors.slice(0, SHOWN_ERRORS).map(describeFinding).join(" "));
  }
  const canonical = canonicalJson(value);
  const hash = sha256(canonical);
  await transact(async (tx) => {
    const current = await tx.agent.findUnique({ where: { id }, select: { revision: true } });
    refuseStaleSave(id, replaces, current?.revision ?? null);
    guardHarness(actor, current ? (await loadRevision(tx, id, current.revision)).definition : null, value);
    if (hash !== current?.revision) {
      await refuseGateEdit(tx, actor, id);
    }
    const saved = { name: value.name ?? id, revision: hash, yaml };
    await tx.agent.upsert({ where: { id }, create: { id, ownerId: actor.id, sample, ...saved }, update: saved });
    await tx.agentRevision.upsert({
      where: { agentId_hash: { agentId: id, hash } },
      create: { agentId: id, hash, definition: canonical, yaml, authorId: actor.id },
      update: { variantOf: null },
    });
    recordChange(tx, actor, { kind: "agent", id, action: current ? "updated" : "created" });
  });
  const unconnected = [...(await providerWarnings(value)), ...(await mcpToolWarnings(value))];
  return { id, revision: hash, warnings: [...warnings.map(describeFinding), ...unconnected] };
}

function idFaults(read: Definition, id: string): Remark[] {
  if (id === "new") {
    return [{ path: ["id"], message: "This id is the address of the page that creates agents. Choose another" }];
  }
  return read.id === id ? [] : [{ path: ["id"], message: `This says "${read.id}", but it is being saved as "${id}"` }];
}

function refuseStaleSave(id: string, replaces: AgentSave["replaces"], current: string | null): void {
  if (replaces === undefined || replaces === current) {
    return;
  }
  const cause =
    replaces === null ? "exists already. Choose another id" : "has changed since you read it. Read it again";
  throw new ReinsError("conflict", `The agent "${id}" ${cause}.`);
}

/** A harness is a program that runs on the server with an admin's credentials. */
function guardHarness(actor: Actor, before: Definition | null, after: Definition): void {
  if (!isDeepStrictEqual(before?.harness, after.harness) && !can(actor.roles, "tools.manage")) {
    throw new ReinsError(
      "forbidden",
      "harness: Only an admin can add, change or remove a harness. Leave it as it is, or ask an admin.",
    );
  }
}

/** Only a warning, so that definitions kept in git can be applied before their provider is connected. */
async function providerWarnings({ llm }: Definition): Promise<string[]> {
  const providers = (await db().provider.findMany({ select: { id: true } })).map((provider) => provider.id);
  if (!llm || providers.includes(llm.provider)) {
    return [];
  }
  const advice = didYouMean(llm.provider, providers) || " Connect it in Settings before this agent runs.";
  return [`llm.provider: There is no provider "${llm.provider}".${advice}`];
}
