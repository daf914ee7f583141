import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { plural } from "@/lib/base/text";
import { exclusively } from "@/lib/platform/db/exclusively";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { projectRow } from "./project";
import { removeStore } from "./store";
import { removeWorkspaces } from "./workspaces/pool";

/** Removes what Reins keeps for the project. The person's repository is left alone. */
export function removeProject(actor: Actor, id: string): Promise<void> {
  return exclusively(`project:${id}`, async () => {
    await transact(async (tx) => {
      await projectRow(tx, id);
      const goals = await tx.goal.count({ where: { projectId: id } });
      if (goals > 0) {
        throw new ReinsError(
          "conflict",
          `The project "${id}" has ${plural(goals, "goal")}, whose history needs its clone. It can be removed only when it has none.`,
        );
      }
      const runs = await tx.run.count({ where: { projectId: id, status: { in: ["queued", "running", "waiting"] } } });
      if (runs > 0) {
        throw new ReinsError(
          "conflict",
          `The project "${id}" has ${plural(runs, "unfinished run")}. Cancel each, or wait for it to end.`,
        );
      }
      await tx.project.delete({ where: { id } });
      recordChange(tx, actor, { kind: "project", id, action: "removed" });
    });
    await exclusively(`test-setup:${id}`, () => removeWorkspaces(id));
    await removeStore(id);
  });
}
