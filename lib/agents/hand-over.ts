import { type Actor, requireOwnerOr } from "@/lib/access/actor";
import { loadPerson } from "@/lib/access/users";
import { found } from "@/lib/base/errors";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";

/** Returns the new owner. */
export function handOver(actor: Actor, id: string, userId: string): Promise<{ id: string; name: string }> {
  return transact(async (tx) => {
    const agent = found(await tx.agent.findUnique({ where: { id }, omit: { yaml: true } }), "agent", id);
    requireOwnerOr(actor, agent.ownerId, "people.manage");
    const { name } = await loadPerson(tx, userId);
    await tx.agent.update({ where: { id }, data: { ownerId: userId, updatedAt: agent.updatedAt } });
    recordChange(tx, actor, { kind: "agent", id, action: "updated" });
    return { id: userId, name };
  });
}
