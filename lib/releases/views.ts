import { loadServing, type Serving } from "@/lib/agents/routing";
import { type Page, type PageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { runViewer } from "@/lib/runs/views";
import type { Release } from "@/prisma/generated/client";
import { showEvidence } from "./canary/views";
import { gatesOf } from "./gates";
import { ownRuns } from "./release-runs";
import type { ReleaseRunView, ReleaseSummary, ReleaseView } from "./schema";
import { releaseName } from "./states";

type Split = Pick<Serving, "canaryPercent">;

function shareOf({ stage }: Pick<Release, "stage">, { canaryPercent }: Split): number {
  const canary = canaryPercent ?? 0;
  if (stage === "stable") {
    return 100 - canary;
  }
  return stage === "canary" ? canary : 0;
}

export function summariseRelease(release: Omit<Release, "trial">, agent: Split): ReleaseSummary {
  return {
    id: release.id,
    agent_id: release.agentId,
    name: releaseName(release),
    revision: release.revision,
    stage: release.stage,
    traffic_percent: shareOf(release, agent),
    auto_promote: release.autoPromote,
    judgement: release.judgement,
    alerting: release.alertedAt !== null,
    created_at: release.createdAt.toISOString(),
    promoted_at: release.promotedAt?.toISOString() ?? null,
  };
}

export async function showRelease(release: Release): Promise<ReleaseView> {
  const agent = await loadServing(db(), release.agentId);
  const percent = release.stage === "canary" ? agent.canaryPercent : null;
  return {
    ...summariseRelease(release, agent),
    gates: await gatesOf(db(), release),
    evidence: release.trial === null ? null : await showEvidence(release, percent),
  };
}

/** Newest first. */
export async function listReleases(
  query: PageQuery,
  filter: Partial<Pick<Release, "agentId" | "stage">>,
): Promise<Page<ReleaseSummary>> {
  const releases = await db().release.findMany({
    ...pageWindow(query, "desc", filter),
    omit: { trial: true },
    include: { agent: { select: { canaryPercent: true } } },
  });
  return toPage(releases, query, (release) => summariseRelease(release, release.agent));
}

/** Newest first. */
export async function listReleaseRuns(release: Release, query: PageQuery): Promise<Page<ReleaseRunView>> {
  const runs = await db().run.findMany(pageWindow(query, "desc", ownRuns(release)));
  const where = { runId: { in: runs.map(({ id }) => id) } };
  const proofs = await db().proof.findMany({ where, select: { runId: true, verification: true } });
  const accepted = await db().acceptedRun.findMany({ where });
  const show = await runViewer(runs);
  return toPage(runs, query, (run) => ({
    ...show(run),
    verification: proofs.find(({ runId }) => runId === run.id)?.verification ?? null,
    accepted_by: accepted.find(({ runId }) => runId === run.id)?.author ?? null,
  }));
}
