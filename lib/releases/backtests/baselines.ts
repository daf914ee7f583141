import { loadRevision } from "@/lib/agents/revisions";
import { db } from "@/lib/platform/db/connection";
import { getProof } from "@/lib/proofs/read-proofs";
import { evidenceOf } from "@/lib/proposals/proposal";
import { loadRun } from "@/lib/runs/single-runs";
import type { Run } from "@/prisma/generated/client";
import { fingerprintOf } from "../replays/replay";
import { brokenLimits, isOwnFault, type Ruling, requiredCommands, ruleOnStopped, rulingFrom } from "../replays/rulings";
import type { Expectation } from "../replays/schema";

/** A real run, the standard that it was held to, and how it fared. */
export type Baseline = { runId: string; revision: string; expectation: Expectation; ruling: Ruling };

const RUNS_READ_PER_INPUT = 10;

/** The last run of each of the agent's last inputs, newest first. A run that went on from another had help, so it is left out. */
export async function lastBaselines(agentId: string, count: number): Promise<Baseline[]> {
  const projectIds = (await db().project.findMany({ select: { id: true } })).map(({ id }) => id);
  const recent = await db().run.findMany({
    where: {
      agentId,
      simulation: false,
      parentStepId: null,
      status: { in: ["succeeded", "failed"] },
      OR: [{ projectId: null }, { projectId: { in: projectIds } }],
    },
    orderBy: { id: "desc" },
    take: count * RUNS_READ_PER_INPUT,
    select: { id: true },
  });
  const byInput = new Map<string, Baseline>();
  for (const { id } of recent) {
    const run = await loadRun(db(), id);
    const fingerprint = fingerprintOf(agentId, run);
    const baseline = byInput.has(fingerprint) ? null : await baselineOf(run);
    if (baseline && byInput.set(fingerprint, baseline).size === count) {
      break;
    }
  }
  return [...byInput.values()];
}

async function baselineOf(run: Run): Promise<Baseline | null> {
  const { checks: proved } = await getProof(run.id);
  if (run.status === "failed" && !isOwnFault(run, proved)) {
    return null;
  }
  const { definition } = await loadRevision(db(), run.agentId, run.revision);
  const mission = (definition.mission?.acceptance ?? []).filter(({ type }) => type !== "business_outcome");
  const required = await requiredOf(run);
  const own = proved.filter(({ id, status }) => status === "fail" || mission.some((check) => check.id === id));
  return {
    runId: run.id,
    revision: run.revision,
    expectation: { acceptance: [...mission, ...required.acceptance], limits: brokenLimits(definition, run, proved) },
    ruling: run.output === null ? ruleOnStopped(run, proved) : rulingFrom([...own, ...required.findings]),
  };
}

/** The build and tests that ran on the proposal of this run's work alone. */
async function requiredOf({ id, unitId }: Run): Promise<ReturnType<typeof requiredCommands>> {
  const proposal = unitId
    ? await db().proposal.findFirst({
        where: { unitId, runIds: JSON.stringify([id]) },
        orderBy: { id: "asc" },
        select: { evidence: true, commit: true },
      })
    : null;
  return proposal ? requiredCommands(evidenceOf(proposal), proposal.commit) : { acceptance: [], findings: [] };
}
