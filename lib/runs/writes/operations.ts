import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { found } from "@/lib/base/errors";
import { byId, optionalId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { finding, type WriteView, writeView } from "@/lib/tools/mcp/schema";
import type { ToolWrite } from "@/prisma/generated/client";
import { WriteStatus } from "@/prisma/generated/enums";
import { settleWrite } from "../answer-question";

function showWrite({ id, status, runId, tool, input, result, settledBy, notes, createdAt }: ToolWrite): WriteView {
  const settlement = { settled_by: settledBy, notes };
  return { id, status, run_id: runId, tool, input, result, ...settlement, created_at: createdAt.toISOString() };
}

export const writeOperations = {
  list: operation("read", {
    method: "GET",
    path: "/mcp-writes",
    summary: "List writes through MCP tools, oldest first",
  })
    .input(pageQuery.extend({ run_id: optionalId, status: z.enum(WriteStatus).optional() }))
    .output(pageOf(writeView))
    .handler(async ({ input }) => {
      const filter = { runId: input.run_id, status: input.status };
      return toPage(await db().toolWrite.findMany(pageWindow(input, "asc", filter)), input, showWrite);
    }),

  get: operation("read", { method: "GET", path: "/mcp-writes/{id}", summary: "Read a write through an MCP tool" })
    .input(byId)
    .output(writeView)
    .handler(async ({ input }) =>
      showWrite(found(await db().toolWrite.findUnique({ where: input }), "write", input.id)),
    ),

  settle: operation("changes.decide", {
    method: "POST",
    path: "/mcp-writes/{id}/settle",
    summary: "Say whether a write with an unknown outcome took effect",
  })
    .input(finding)
    .output(writeView)
    .handler(async ({ context, input }) => showWrite(await transact((tx) => settleWrite(tx, context.actor, input)))),
};
