import { eventIterator } from "@orpc/server";
import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { found, ReinsError } from "@/lib/base/errors";
import { notice } from "@/lib/base/events";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery } from "@/lib/base/pages";
import { transact } from "@/lib/platform/db/transact";
import { notices } from "@/lib/platform/events/follow";
import { lastAct } from "@/lib/platform/events/last-act";
import { INSTANCE, recordChange } from "@/lib/platform/events/log";
import { requeue } from "@/lib/platform/jobs/enqueue";
import { itemFor } from "./approvers";
import { readInbox } from "./read-inbox";
import { inboxItem } from "./schema";

export const inboxOperations = {
  list: operation("read", { method: "GET", path: "/inbox", summary: "List all that needs a person, most urgent first" })
    .input(
      pageQuery.extend({
        cursor: z.string().regex(/^\d+$/, "Give next_cursor as it came").optional(),
        scope: z.enum(["everyone", "mine"]).default("everyone").describe("mine leaves out what waits for others"),
      }),
    )
    .output(pageOf(inboxItem).extend({ total: z.int() }))
    .handler(async ({ input: { cursor = "0", limit, scope }, context }) => {
      const everyones = (await readInbox()).map((need) => itemFor(context.actor, need));
      const items = everyones.filter(({ mine }) => mine || scope === "everyone");
      const end = Number(cursor) + limit;
      return {
        items: items.slice(Number(cursor), end),
        next_cursor: end < items.length ? String(end) : null,
        total: items.length,
      };
    }),

  retryJob: operation("goals.write", {
    method: "POST",
    path: "/jobs/{id}/retry",
    summary: "Try a step again that Reins could not finish",
  })
    .input(byId)
    .output(byId)
    .handler(({ input: { id }, context }) =>
      transact(async (tx) => {
        const job = await tx.job.findFirst({ where: { id, failedAt: { not: null } } });
        const retry = job ? null : await lastAct(tx, { stream: INSTANCE, mentioning: `"${id}"` }, { byPerson: true });
        if (retry) {
          throw new ReinsError("conflict", `${retry.name} has already tried this step again.`);
        }
        await requeue(tx, found(job, "failed job", id));
        recordChange(tx, context.actor, { kind: "job", id, action: "removed" });
        return { id };
      }),
    ),
};

export const liveOperations = {
  watch: operation("read", {
    method: "GET",
    path: "/live",
    summary: "Hear when anything changes, and what one goal's or run's agents are writing",
  })
    .input(z.strictObject({ stream: z.string().optional().describe("A goal, or a run outside any goal") }))
    .output(eventIterator(notice))
    .handler(({ input, signal }) => notices((one) => one.kind === "appended" || one.stream === input.stream, signal)),
};
