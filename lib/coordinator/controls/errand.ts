import type { Actor } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import type { GoalSettings } from "@/lib/projects/settings";
import type { Draft } from "@/lib/proposals/draft-proposal";
import type { Goal, Unit } from "@/prisma/generated/client";
import { playTurn, type Turn } from "../turn";

/*
 * A promotion and a revert are goals that no agent works on. So each has a timeline, meets the same queue, checks and
 * conflicts as any other work, and shows in the inbox when it stops.
 */

type Errand = Pick<Goal, "title" | "objective" | "projectId" | "scripted"> &
  Partial<Pick<Goal, "promotesSeq" | "revertsId">> & { settings: GoalSettings; draft: Draft | null };

export async function runErrand<Result>(
  tx: Tx,
  actor: Actor,
  { settings, draft, ...errand }: Errand,
  act: (turn: Turn, unit: Unit) => Promise<Result>,
): Promise<Result> {
  const identity = { id: newId("goal"), rootId: newId("unit"), ownerId: actor.id, startedById: actor.id };
  const goal = await tx.goal.create({
    data: { ...identity, ...errand, status: "running", staffing: "{}", settings: JSON.stringify(settings) },
  });
  const files = { baseCommit: draft?.baseCommit, headCommit: draft?.commit, output: goal.objective };
  const unit = await tx.unit.create({
    data: {
      id: goal.rootId,
      goalId: goal.id,
      status: "running",
      kind: "team",
      key: "goal",
      depth: 0,
      title: goal.title,
      prompt: "",
      settings: "{}",
      ...files,
    },
  });
  append(tx, { stream: goal.id, by: actor }, { type: "goal.created", data: { title: goal.title } });
  return playTurn({ tx, goal, by: actor }, (turn) => act(turn, unit));
}
