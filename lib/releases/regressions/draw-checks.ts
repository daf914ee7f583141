import { z } from "zod";
import { loadRevision } from "@/lib/agents/revisions";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append, INSTANCE } from "@/lib/platform/events/log";
import { excerpt } from "@/lib/proofs/excerpt";
import { getProof } from "@/lib/proofs/read-proofs";
import type { Refusal } from "@/lib/proposals/jobs";
import { evidenceOf, runIdsOf } from "@/lib/proposals/proposal";
import { loadRun } from "@/lib/runs/single-runs";
import type { Proposal, Run } from "@/prisma/generated/client";
import { columnsOf, fingerprintOf, taskOf, titleOf } from "../replays/replay";
import { type Lesson, lessonOfEvidence, lessonOfRejection, lessonOfRevert, lessonOfRun } from "./lessons";

const faultList = z.array(z.string());

export async function drawFromRun({ runId }: { runId: string }): Promise<void> {
  const run = await loadRun(db(), runId);
  const { checks } = await getProof(runId);
  await transact(async (tx) => {
    if (await hasAgent(tx, run)) {
      const { definition } = await loadRevision(tx, run.agentId, run.revision);
      const lesson = lessonOfRun(definition, run, checks);
      if (lesson) {
        await drawCheck(tx, run, lesson, null);
      }
    }
  });
}

/** A team's proposal gives a check for each of its tasks, since only a task has an input and an agent. */
export function drawFromProposal({ proposalId, cause }: Refusal): Promise<void> {
  return transact(async (tx) => {
    const proposal = await tx.proposal.findUnique({ where: { id: proposalId } });
    const lesson = proposal && (await lessonOf(tx, proposal, cause));
    if (!proposal || !lesson) {
      return;
    }
    const runIds = await lastRunOfEachTask(tx, proposal);
    const shared = `The proposal held the work of ${runIds.length} tasks, so the fault may be another's.`;
    const reason = runIds.length > 1 ? `${lesson.reason}\n${shared}` : lesson.reason;
    for (const runId of runIds.slice(-limits.checksPerProposal)) {
      const run = await loadRun(tx, runId);
      if (await hasAgent(tx, run)) {
        await drawCheck(tx, run, { ...lesson, reason }, proposalId);
      }
    }
  });
}

async function lessonOf(tx: Tx, proposal: Proposal, cause: Refusal["cause"]): Promise<Lesson | null> {
  switch (cause) {
    case "checks_failed":
      return lessonOfEvidence(evidenceOf(proposal), proposal.commit);
    case "rejected":
      return lessonOfRejection(await tx.review.findFirst({ where: { proposalId: proposal.id, verdict: "reject" } }));
    case "reverted":
      return lessonOfRevert(proposal);
  }
}

async function lastRunOfEachTask(tx: Tx, proposal: Proposal): Promise<string[]> {
  const runs = await tx.run.findMany({ where: { id: { in: runIdsOf(proposal) } }, select: { id: true, unitId: true } });
  const inOrder = runs.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return [...new Map(inOrder.map(({ id, unitId }) => [unitId, id])).values()];
}

/** Runs outlive the sample's agents. */
async function hasAgent(tx: Tx, { agentId }: Run): Promise<boolean> {
  return (await tx.agent.count({ where: { id: agentId } })) > 0;
}

/** A duplicate joins its check whatever that check's status, so that a rejected one does not come back. */
async function drawCheck(tx: Tx, run: Run, lesson: Lesson, proposalId: string | null): Promise<void> {
  const { id: runId, agentId, revision, scripted } = run;
  const { cause, faults, ruling } = lesson;
  const task = await taskOf(tx, run);
  const fingerprint = fingerprintOf(agentId, task);
  const alike = await tx.regressionCheck.findMany({ where: { fingerprint }, select: { id: true, faults: true } });
  const twin = alike.find((check) => {
    const known = fromJson(faultList, check.faults);
    return faults.every((fault) => known.includes(fault));
  });
  const id = twin?.id ?? newId("check");
  if (!twin) {
    const pending = await tx.regressionCheck.count({ where: { agentId, status: "pending" } });
    if (pending >= limits.checksPerAgent && cause !== "reverted") {
      return;
    }
    const expectation = JSON.stringify(lesson.expectation);
    const failing = { id: newId("replay"), revision, runId, sourceRunId: runId, expectation, ...columnsOf(ruling) };
    await tx.regressionCheck.create({
      data: {
        ...{ id, agentId, runId, proposalId, scripted, cause, expectation, fingerprint, ...task },
        status: "pending",
        title: titleOf(run),
        reason: excerpt(lesson.reason),
        faults: JSON.stringify(faults),
        replays: { create: failing },
      },
    });
  }
  const seen = { checkId: id, runId };
  await tx.occurrence.upsert({ where: { checkId_runId: seen }, create: seen, update: {} });
  const action = twin ? "updated" : "created";
  append(tx, { stream: INSTANCE }, { type: "record.changed", data: { kind: "regression_check", id, action } });
}
