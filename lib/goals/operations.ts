import { eventIterator, withEventMeta } from "@orpc/server";
import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { ReinsError } from "@/lib/base/errors";
import { eventView } from "@/lib/base/events";
import { byId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { followEvents } from "@/lib/platform/events/follow";
import { readEvents } from "@/lib/platform/events/log";
import { GoalStatus } from "@/prisma/generated/enums";
import { loadGoal } from "./goal";
import { goalSummary, goalView, unitDetail } from "./schema";
import { loadUnit } from "./units";
import { goalViewer, showGoal, showUnit } from "./views";

function seqOf(cursor = "0"): number {
  if (!/^\d{1,9}$/.test(cursor)) {
    throw new ReinsError("invalid_input", "cursor: Give the seq of the last event that you have.");
  }
  return Number(cursor);
}

export const goalOperations = {
  list: operation("read", { method: "GET", path: "/goals", summary: "List goals, newest first" })
    .input(pageQuery.extend({ status: z.enum(GoalStatus).optional(), project_id: z.string().optional() }))
    .output(pageOf(goalSummary))
    .handler(async ({ input }) => {
      const window = pageWindow(input, "desc", { status: input.status, projectId: input.project_id });
      const goals = await db().goal.findMany({ ...window, omit: { objective: true, staffing: true } });
      return toPage(goals, input, await goalViewer(goals));
    }),

  get: operation("read", { method: "GET", path: "/goals/{id}", summary: "Read a goal and its units" })
    .input(byId)
    .output(goalView)
    .handler(async ({ input }) => showGoal(await loadGoal(db(), input.id))),

  events: operation("read", {
    method: "GET",
    path: "/goals/{id}/events",
    summary: "Read a goal's timeline, oldest first",
  })
    .input(pageQuery.extend({ ...byId.shape, limit: pageQuery.shape.limit.unwrap().default(limits.pageSize) }))
    .output(pageOf(eventView))
    .handler(async ({ input: { id, cursor, limit } }) => {
      await loadGoal(db(), id);
      const events = await readEvents(id, seqOf(cursor), limit + 1);
      return {
        items: events.slice(0, limit),
        next_cursor: events.length > limit ? String(events[limit - 1]?.seq) : null,
      };
    }),

  stream: operation("read", {
    method: "GET",
    path: "/goals/{id}/stream",
    summary: "Follow a goal's timeline, from Last-Event-ID or cursor",
  })
    .input(byId.extend({ cursor: z.string().optional() }))
    .output(eventIterator(eventView))
    .handler(async ({ input, lastEventId, signal }) => {
      const goal = await loadGoal(db(), input.id);
      return withIds(followEvents(goal.id, seqOf(lastEventId ?? input.cursor), signal));
    }),
};

async function* withIds<Event extends { seq: number }>(events: AsyncIterable<Event>): AsyncGenerator<Event> {
  for await (const event of events) {
    yield withEventMeta(event, { id: String(event.seq) });
  }
}

export const unitOperations = {
  get: operation("read", { method: "GET", path: "/units/{id}", summary: "Read a unit, with its prompt and feedback" })
    .input(byId)
    .output(unitDetail)
    .handler(async ({ input }) => showUnit(await loadUnit(db(), input.id))),
};
