import { limits } from "@/lib/base/limits";
import { oneLine } from "@/lib/base/text";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { sha256 } from "@/lib/platform/secrets";
import { isOwnWork } from "@/lib/runs/states";
import type { Replay, Run } from "@/prisma/generated/client";
import type { Ruling } from "./rulings";
import { type EvidenceView, findings } from "./schema";

/** All that a replay repeats. */
export type Task = Pick<Run, "role" | "input" | "projectId" | "baseCommit">;

export async function taskOf(reader: Reader, { role, input, projectId, baseCommit, unitId }: Run): Promise<Task> {
  // A reconciler starts from the files with their conflict markers.
  const conflict =
    unitId && role === "worker"
      ? await reader.conflict.findFirst({ where: { unitId }, select: { markedCommit: true } })
      : null;
  return { role, input, projectId, baseCommit: conflict?.markedCommit ?? baseCommit };
}

export function fingerprintOf(agentId: string, { role, input, projectId, baseCommit }: Task): string {
  return sha256(JSON.stringify([agentId, role, input, projectId, baseCommit]));
}

/** Every reviewer's brief opens alike, so its title comes from the heading of the work under review. */
export function titleOf({ role, input }: Pick<Run, "role" | "input">): string {
  const reviewed = isOwnWork(role) ? undefined : /^# (?:Your task: )?(.+)/m.exec(input)?.[1];
  const [firstLine = ""] = input.trim().split("\n", 1);
  const title = reviewed ? `Review: ${reviewed}` : firstLine.replace(/^#+ (Your task: )?/, "");
  return oneLine(title.slice(0, limits.titleLength)).toWellFormed();
}

/** Whether this is the real run that is compared against, rather than a repeat of it. */
export function isSource({ runId, sourceRunId }: Pick<Replay, "runId" | "sourceRunId">): boolean {
  return runId === sourceRunId;
}

export function columnsOf(ruling: Ruling): Pick<Replay, "verdict" | "findings" | "reason"> {
  return { ...ruling, findings: JSON.stringify(ruling.findings) };
}

/** Reads the replays' costs in one go, and returns the function that shows each of them. */
export async function evidenceViewer(replays: Replay[]): Promise<(replay: Replay) => EvidenceView> {
  const spends = await spendOf(
    db(),
    replays.flatMap(({ runId }) => (runId ? ledgers.run(runId) : [])),
  );
  return ({ id, runId, revision, verdict, reason, ...stored }) => ({
    id,
    run_id: runId,
    revision,
    verdict,
    findings: fromJson(findings, stored.findings),
    reason,
    cost_usd: runId ? (spends.get(ledgers.run(runId))?.usd ?? null) : null,
  });
}
