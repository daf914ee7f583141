import { found } from "@/lib/base/errors";
import { badCursor, type Page, type PageQuery } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Agent } from "@/prisma/generated/client";
import { definition, engineOf } from "./definition";
import type { AgentSummary, RevisionView } from "./schema";

export async function summariseAgents(agents: Omit<Agent, "yaml">[]): Promise<AgentSummary[]> {
  const current = agents.map((agent) => ({ agentId: agent.id, hash: agent.revision }));
  const revisions = await db().agentRevision.findMany({ where: { OR: current }, omit: { yaml: true } });
  const scripted = await db().provider.findMany({ where: { kind: "scripted" }, select: { id: true } });
  const ownerIds = agents.map((agent) => agent.ownerId);
  const owners = await db().user.findMany({ where: { id: { in: ownerIds } }, select: { id: true, name: true } });
  return agents.map((agent) => {
    const revision = revisions.find((one) => one.agentId === agent.id);
    const saved = fromJson(definition, found(revision, "revision", agent.revision).definition);
    const { llm, harness, description } = saved;
    const engine = engineOf(saved);
    return {
      id: agent.id,
      name: agent.name,
      description: description ?? null,
      revision: agent.revision,
      llm: llm ? engine : null,
      harness: harness?.kind ?? null,
      runs_on: `${engine.provider}/${engine.model}`,
      scripted: scripted.some((provider) => provider.id === llm?.provider),
      sample: agent.sample,
      frozen: agent.frozen,
      owner: owners.find(({ id }) => id === agent.ownerId) ?? { id: agent.ownerId, name: agent.ownerId },
      updated_at: agent.updatedAt.toISOString(),
    };
  });
}

/** Newest first. */
export async function listRevisions(agentId: string, { cursor, limit }: PageQuery): Promise<Page<RevisionView>> {
  const rows = await db().agentRevision.findMany({
    where: { agentId, variantOf: null },
    orderBy: [{ createdAt: "desc" }, { hash: "asc" }],
    take: limit + 1,
    ...(cursor ? { cursor: { agentId_hash: { agentId, hash: cursor } } } : {}),
  });
  // A page starts with the revision that its cursor names.
  if (cursor && rows.length === 0) {
    throw badCursor();
  }
  const authors = await db().user.findMany({ where: { id: { in: rows.map((row) => row.authorId) } } });
  const items = rows.slice(0, limit).map((row) => ({
    revision: row.hash,
    yaml: row.yaml,
    author: authors.find((author) => author.id === row.authorId)?.name ?? row.authorId,
    created_at: row.createdAt.toISOString(),
  }));
  return { items, next_cursor: rows[limit]?.hash ?? null };
}

export async function loadAgent(id: string): Promise<Agent> {
  return found(await db().agent.findUnique({ where: { id } }), "agent", id);
}
