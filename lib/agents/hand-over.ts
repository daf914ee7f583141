import { type Actor, requireOwnerOr } from "@/lib/access/actor";
import { can, roleNeeded } from "@/lib/access/roles";
import { actorOf, loadPerson } from "@/lib/access/users";
import { found, ReinsError } from "@/lib/base/errors";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";

/** Returns the new owner. */
export function handOver(actor: Actor, id: string, userId: string): Promise<{ id: string; name: string }> {
  return transact(async (tx) => {
    const agent = found(await tx.agent.findUnique({ where: { id }, omit: { yaml: true } }), "agent", id);
    requireOwnerOr(actor, agent.ownerId, "people.manage");
    const { name, roles } = actorOf(await loadPerson(tx, userId), actor.via);
    if (!can(roles, "agents.freeze_own")) {
      throw new ReinsError("invalid_input", `user_id: ${name} could not freeze it. ${roleNeeded("agents.freeze_own")}`);
    }
    await tx.agent.update({ where: { id }, data: { ownerId: userId, updatedAt: agent.updatedAt } });
    recordChange(tx, actor, { kind: "agent", id, action: "updated" });
    return { id: userId, name };
  });
}
