import { clip, plural } from "@/lib/base/text";
import { stoppedByBudget } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { undecided } from "@/lib/proposals/states";
import type { Proposal, UnitStatus } from "@/prisma/generated/client";
import { type InboxItem, inboxKind } from "./schema";

const REASON_CHARS = 500;

type Entry = Omit<InboxItem, "since" | "apply_at"> & { since: Date; applyAt?: Date | null };

type WaitingProposal = Pick<
  Proposal,
  "status" | "applyAt" | "waitingOn" | "reviewRunId" | "needsPerson" | "fileCount" | "approvedBy" | "pullRequest"
>;

function needOf(proposal: WaitingProposal): Pick<Entry, "kind" | "reason"> | null {
  if (proposal.status === "conflicted") {
    return { kind: "conflict", reason: "It conflicts with newer work on its branch." };
  }
  if (proposal.waitingOn !== null) {
    return { kind: proposal.pullRequest === null ? "landing" : "pull_request", reason: proposal.waitingOn };
  }
  if (proposal.applyAt !== null) {
    return { kind: "countdown", reason: `Approved by ${proposal.approvedBy}. It lands unless someone steps in.` };
  }
  if (proposal.status === "pending" && proposal.reviewRunId === null) {
    return { kind: "review", reason: proposal.needsPerson ?? `${plural(proposal.fileCount, "file")} to review.` };
  }
  return null;
}

async function proposalEntries(): Promise<(Entry & { unitId: string })[]> {
  const proposals = await db().proposal.findMany({
    where: { status: { in: undecided } },
    omit: { files: true, evidence: true, flags: true, excerpt: true, summary: true, runIds: true },
    include: { conflict: { select: { id: true } } },
  });
  return proposals.flatMap((proposal) => {
    const { id, title, scripted, applyAt, unitId } = proposal;
    const need = needOf(proposal);
    return need
      ? {
          ...need,
          id,
          title,
          scripted,
          applyAt,
          unitId,
          url: proposal.conflict ? `/conflicts/${proposal.conflict.id}` : `/reviews/${id}`,
          goal_id: proposal.goalId,
          since: proposal.createdAt,
        }
      : [];
  });
}

async function questionEntries(): Promise<Entry[]> {
  const questions = await db().question.findMany({ where: { status: "open" } });
  const shown = { id: true, scripted: true } as const;
  const goals = await db().goal.findMany({
    where: { id: { in: questions.flatMap(({ goalId }) => goalId ?? []) } },
    select: { ...shown, title: true },
  });
  const runs = await db().run.findMany({
    where: { id: { in: questions.flatMap(({ runId }) => runId ?? []) } },
    select: { ...shown, agentId: true },
  });
  const owners = new Map(
    [...goals, ...runs.map((run) => ({ ...run, title: `A run of ${run.agentId}` }))].map((owner) => [owner.id, owner]),
  );
  return questions.map(({ id, kind, text, goalId, unitId, askerId, createdAt }) => {
    const owner = owners.get(goalId ?? askerId);
    const url = goalId ? `/goals/${goalId}?unit=${unitId}` : `/runs/${askerId}`;
    return {
      id,
      kind,
      reason: text,
      title: owner?.title ?? "",
      scripted: owner?.scripted ?? false,
      url,
      goal_id: goalId,
      since: createdAt,
    };
  });
}

const unitKinds: Partial<Record<UnitStatus, Entry["kind"]>> = {
  paused: "paused",
  in_review: "plan",
  pending: "conflict",
};

async function unitEntries(): Promise<Entry[]> {
  const units = await db().unit.findMany({
    where: {
      OR: [
        { status: { in: ["blocked", "paused"] } },
        { status: "in_review", kind: "plan" },
        { status: "pending", waitsFor: "person" },
      ],
    },
    select: {
      id: true,
      status: true,
      title: true,
      reason: true,
      goalId: true,
      updatedAt: true,
      parentId: true,
      runId: true,
      goal: { select: { scripted: true, title: true } },
    },
  });
  // A spent budget stops many tasks at once, and is one decision.
  const stopped = await stoppedByBudget(db(), units);
  const standsFor = new Map(stopped.toReversed().map((unit) => [unit.goalId, unit]));
  const folded = new Set(stopped.filter((unit) => standsFor.get(unit.goalId) !== unit));
  return units
    .filter((unit) => !folded.has(unit))
    .map(({ id, status, title, reason, goalId, parentId, updatedAt, goal }) => ({
      id,
      kind: unitKinds[status] ?? "blocked",
      title: parentId === null ? title : `${goal.title}: ${title}`,
      reason: reason ?? "",
      url: `/goals/${goalId}?unit=${id}`,
      goal_id: goalId,
      scripted: goal.scripted,
      since: updatedAt,
    }));
}

async function faultEntries(): Promise<Entry[]> {
  const jobs = await db().job.findMany({ where: { failedAt: { not: null } } });
  return jobs.map(({ id, kind, error, runAt, failedAt }) => ({
    id,
    kind: "fault",
    title: `Reins could not finish a step (${kind})`,
    reason: error ?? "",
    url: "/",
    goal_id: null,
    scripted: false,
    since: failedAt ?? runAt,
  }));
}

/** Read from what is open now, so it can never disagree with the records, and history adds nothing to its cost. */
export async function readInbox(): Promise<InboxItem[]> {
  const proposals = await proposalEntries();
  const listed = new Set(proposals.map((entry) => entry.unitId));
  const units = (await unitEntries()).filter((entry) => !listed.has(entry.id));
  const entries: Entry[] = [...proposals, ...units, ...(await questionEntries()), ...(await faultEntries())];
  const rank = (entry: Entry): number => inboxKind.options.indexOf(entry.kind);
  const due = (entry: Entry): number => (entry.applyAt ?? entry.since).getTime();
  return entries
    .sort((a, b) => rank(a) - rank(b) || due(a) - due(b))
    .map(({ since, applyAt, ...entry }) => ({
      ...entry,
      reason: clip(entry.reason, REASON_CHARS),
      since: since.toISOString(),
      apply_at: applyAt?.toISOString() ?? null,
    }));
}
