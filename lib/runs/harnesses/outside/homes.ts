/*
 * An outside agent keeps its sessions in its home folder, and a workspace's home goes back to the pool. So each unit
 * has a folder that outlasts its runs and the server's process, and goes once no run can come back to it.
 */
import { mkdir, readdir, readlink, symlink, unlink } from "node:fs/promises";
import path from "node:path";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { discard } from "@/lib/projects/workspaces/trash";
import type { Run } from "@/prisma/generated/client";
import { isOwnWork } from "../../states";

/** `files` is where an agent with no project works. It can read `given`, and not write there. */
export type Home = Record<"home" | "files" | "given", string> & { isNew: boolean };

const HOMES = "homes";

export async function openHome({ id, role, unitId, agentId }: Run, { fresh }: { fresh: boolean }): Promise<Home> {
  await tidyHomes();
  // An agent may store its credentials there, so one that takes over the unit gets its own.
  const folder = dataPath(HOMES, unitId !== null && isOwnWork(role) ? unitId : id, agentId);
  if (fresh) {
    discard(folder);
  }
  const home = { home: `${folder}/home`, files: `${folder}/files`, given: `${folder}/given` };
  const made = await Promise.all(Object.values(home).map((part) => mkdir(part, { recursive: true, mode: 0o700 })));
  return { ...home, isNew: made.some((part) => part !== undefined) };
}

/** Links to the caches and toolchains that the project's set-up left in the workspace's home. */
export async function linkSetup({ home }: Home, workspaceHome: string): Promise<void> {
  for (const name of await readdir(workspaceHome).catch(() => [])) {
    const link = path.join(home, name);
    if (await readlink(link).catch(() => null)) {
      await unlink(link);
    }
    // What the agent has made under that name stays.
    await symlink(path.join(workspaceHome, name), link).catch(() => {});
  }
}

export async function tidyHomes(): Promise<void> {
  const holders = await readdir(dataPath(HOMES)).catch(() => []);
  const held = { id: { in: holders } };
  const select = { id: true };
  const units = await db().unit.findMany({ where: { ...held, goal: { finishedAt: null } }, select });
  const runs = await db().run.findMany({ where: { ...held, finishedAt: null }, select });
  const open = new Set([...units, ...runs].map(({ id }) => id));
  for (const holder of holders.filter((id) => !open.has(id))) {
    discard(dataPath(HOMES, holder));
  }
}
