import type { Actor } from "@/lib/access/actor";
import { db } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { maskSecrets } from "@/lib/platform/masking";
import type { Exchange } from "@/lib/tools/mcp/exchange";
import type { Finding } from "@/lib/tools/mcp/schema";
import type { Run, ToolWrite } from "@/prisma/generated/client";
import { placeOf } from "../move-run";

/*
 * A call to an MCP tool that is not read-only is a write. Its row is committed before it is sent, and takes the answer
 * afterwards. A row that never got one is `unknown`, and only a person, who has looked at the other system, settles it.
 */

export function writeAt(runId: string, position: number): Promise<ToolWrite | null> {
  return db().toolWrite.findUnique({ where: { runId_position: { runId, position } } });
}

/** An answer that comes late still replaces `unknown`, but never what a person has found. */
export async function recordExchange(tx: Tx, id: string, { status, failed, text }: Exchange): Promise<ToolWrite> {
  const { count } = await tx.toolWrite.updateMany({
    where: { id, status: { in: status === "unknown" ? ["sent"] : ["sent", "unknown"] } },
    data: { status, failed, result: text },
  });
  const write = await tx.toolWrite.findUniqueOrThrow({ where: { id }, include: { run: true } });
  if (count > 0 && status === "unknown") {
    announce(tx, write, `Cause: ${text}`);
  }
  return write;
}

/** For a write whose sender is gone. One that has had its answer is left as it is. */
export function giveUpOn(tx: Tx, id: string): Promise<ToolWrite> {
  const text = "the run or Reins was stopped before an answer came.";
  return recordExchange(tx, id, { status: "unknown", failed: true, text });
}

/** Runs at start, so that a write which a crash cut short is in the inbox whether or not its run goes on. */
export async function giveUpOnSentWrites(): Promise<void> {
  for (const { id } of await db().toolWrite.findMany({ where: { status: "sent" }, select: { id: true } })) {
    await transact((tx) => giveUpOn(tx, id));
  }
}

export async function recordFinding(tx: Tx, actor: Actor, { id, happened, notes }: Finding): Promise<ToolWrite> {
  const write = await tx.toolWrite.update({
    where: { id },
    data: {
      status: happened ? "happened" : "not_happened",
      failed: !happened,
      settledBy: actor.name,
      notes: notes?.trim() ? maskSecrets(notes) : null,
    },
    include: { run: true },
  });
  announce(tx, write, write.notes, actor);
  return write;
}

function announce(
  tx: Tx,
  { id, run, tool, status }: ToolWrite & { run: Run },
  reason: string | null,
  by?: Actor,
): void {
  append(tx, placeOf(run, by), { type: "write.status", data: { run_id: run.id, write_id: id, tool, status, reason } });
}
