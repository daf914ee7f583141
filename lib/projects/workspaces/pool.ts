/*
 * A workspace is lent, then either kept for its holder or cleaned in the background, and lent again. Cleaning
 * compares the stamp of every file with the one taken when Reins wrote it, and rewrites the few that differ: from
 * the store, or from the snapshot of set-up's output. Checkpoints find changes the same way. The stamps live in
 * memory, so workspaces do not outlive the process. Snapshots do.
 */
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import { cluster, db } from "@/lib/platform/db/connection";
import { holdsFolder } from "@/lib/platform/db/folder-lock";
import { inTurn } from "@/lib/platform/turns";
import type { Project } from "../project";
import { fetchTarget, storeOf, unlockStore } from "../store";
import { inBackground, workspacesSettled } from "./background";
import { Checkpoints } from "./checkpoints";
import { layoutOf } from "./layout";
import { type Recipe, recipeFor } from "./recipe";
import { type Order, setUp } from "./set-up";
import { Slot, slotsFolderOf } from "./slot";
import { fits, type Snapshot } from "./snapshot";
import { pruneSnapshots } from "./snapshot-files";
import { discard, emptyTrash } from "./trash";
import type { Workspace } from "./workspace";

type Loan = { holder: string; key: string | undefined; checkpoints: Checkpoints };

type Member = {
  slot: Slot;
  state: "preparing" | "lent" | "kept" | "spare";
  base: string;
  snapshot?: Snapshot | undefined;
  /** Present while lent or kept. */
  loan?: Loan | undefined;
  expiry?: NodeJS.Timeout;
};

/** The workspaces of all projects, the one released longest ago first. */
const members = singleton("workspaces.members", () => new Set<Member>());

function membersOf(projectId: string, ...states: Member["state"][]): Member[] {
  return [...members].filter(
    ({ slot, state }) => slot.projectId === projectId && (states.length === 0 || states.includes(state)),
  );
}

export async function acquireWorkspace(project: Project, order: Order): Promise<Workspace> {
  order.signal?.throwIfAborted();
  const recipe = await recipeFor(project, order.base);
  const member = claim(project.id, order, recipe);
  try {
    member.loan ??= await inTurn(member.slot.folder, () => prepare(project, member, recipe, order));
  } catch (error) {
    retire(member);
    throw error;
  }
  member.state = "lent";
  return workspaceOf(project, member, member.loan);
}

function claim(projectId: string, { holder, base, files }: Order, recipe: Recipe | undefined): Member {
  const own = membersOf(projectId, "kept").find(
    ({ loan, ...kept }) =>
      loan?.holder === holder && kept.base === base && loan.checkpoints.last === files && loan.key === recipe?.key,
  );
  if (!own) {
    forgetHolder(holder);
  }
  const member = own ?? bestSpare(projectId, base) ?? newMember(projectId, base);
  clearTimeout(member.expiry);
  member.state = "preparing";
  member.base = base;
  return member;
}

function bestSpare(projectId: string, base: string): Member | undefined {
  const spares = membersOf(projectId, "spare");
  const clean = spares.filter(({ slot }) => !slot.touched);
  return clean.findLast((spare) => spare.base === base) ?? clean.at(-1) ?? spares[0];
}

/** Names are reused, so that a snapshot which holds a slot's path serves the next slot of that name. */
function newMember(projectId: string, base: string): Member {
  const taken = new Set(membersOf(projectId).map(({ slot }) => slot.name));
  // A server that shares its data folder keeps out of the holder's slots.
  const prefix = holdsFolder() ? "" : `${cluster()?.id}-`;
  let number = 1;
  while (taken.has(prefix + number)) {
    number += 1;
  }
  const member: Member = { slot: new Slot(projectId, prefix + number), state: "preparing", base };
  members.add(member);
  return member;
}

async function prepare(project: Project, member: Member, recipe: Recipe | undefined, order: Order): Promise<Loan> {
  const { slot } = member;
  member.snapshot = recipe && (await setUp(project, slot, recipe, order));
  const contents = { base: order.base, files: order.files, snapshot: member.snapshot };
  await slot.prepare(contents);
  const layouts = { base: await layoutOf(slot.store, order.base), files: await layoutOf(slot.store, order.files) };
  slot.touched = true;
  return { holder: order.holder, key: recipe?.key, checkpoints: new Checkpoints(slot, contents, layouts) };
}

function workspaceOf(project: Project, member: Member, { checkpoints }: Loan): Workspace {
  const { slot } = member;
  let released = false;
  const whileLent = async <Result>(work: () => Promise<Result>): Promise<Result> => {
    if (released) {
      throw new Error("This workspace has been released.");
    }
    return inTurn(slot.folder, work);
  };
  return {
    path: slot.files.root,
    confinement: slot.confinement(project.settings),
    git: (args, signal) => whileLent(() => checkpoints.git(args, signal)),
    checkpoint: (runId, options) => whileLent(() => checkpoints.take(runId, options?.busy ?? false)),
    release({ keep }) {
      if (!released && members.has(member)) {
        shelve(member, keep);
      }
      released = true;
    },
  };
}

function shelve(member: Member, keep: boolean): void {
  const { projectId } = member.slot;
  members.delete(member);
  members.add(member);
  clearTimeout(member.expiry);
  member.expiry = setTimeout(() => retire(member), limits.workspaceIdleMs).unref();
  member.state = keep ? "kept" : "spare";
  if (!keep) {
    member.loan = undefined;
    clean(member);
  }
  for (const extra of membersOf(projectId, "kept", "spare").slice(0, -limits.idleWorkspaces)) {
    retire(extra);
  }
}

function clean({ slot, base, snapshot }: Member): void {
  const work = async (): Promise<void> => {
    try {
      await slot.prepare({ base, files: base, snapshot });
    } catch (error) {
      slot.wipe();
      throw error;
    }
    dropUnusedSnapshots(slot.projectId);
  };
  inBackground(inTurn(slot.folder, work));
}

function retire(member: Member): void {
  clearTimeout(member.expiry);
  if (members.delete(member)) {
    const { slot } = member;
    const work = async (): Promise<void> => {
      slot.wipe();
      dropUnusedSnapshots(slot.projectId);
    };
    inBackground(inTurn(slot.folder, work));
  }
}

function dropUnusedSnapshots(projectId: string): void {
  // A workspace that is being prepared may be about to use any of them.
  if (holdsFolder() && membersOf(projectId, "preparing").length === 0) {
    const inUse = membersOf(projectId).flatMap(({ snapshot }) => snapshot ?? []);
    pruneSnapshots(projectId, inUse);
  }
}

/** The holder will not come back, so whatever is kept for it is cleaned for others. */
export function forgetHolder(holder: string): void {
  for (const member of [...members].filter(({ state, loan }) => state === "kept" && loan?.holder === holder)) {
    shelve(member, false);
  }
}

/** Brings a spare workspace to the target's tip in the background, making one if need be. It runs no command. */
export function warmPool(project: Project): void {
  const warm = async (): Promise<void> => {
    const base = await fetchTarget(project);
    const layout = await layoutOf(storeOf(project.id), base);
    const member = bestSpare(project.id, base) ?? newMember(project.id, base);
    member.base = base;
    if (member.snapshot && !fits(member.snapshot, layout)) {
      member.snapshot = undefined;
    }
    shelve(member, false);
  };
  if (holdsFolder()) {
    inBackground(warm());
  }
}

/** Deletes a project's workspaces, lent ones too. */
export async function removeWorkspaces(projectId: string): Promise<void> {
  for (const member of membersOf(projectId)) {
    retire(member);
  }
  await workspacesSettled();
}

/** For start-up. Clears away whatever an earlier process left, however it ended. */
export async function reclaimWorkspaces(): Promise<void> {
  emptyTrash();
  for (const { id } of await db().project.findMany({ select: { id: true } })) {
    discard(slotsFolderOf(id));
    await unlockStore(id);
  }
}

/** For shutdown. It leaves the files for `reclaimWorkspaces`, since deleting them takes time. */
export async function closeWorkspaces(): Promise<void> {
  await workspacesSettled();
  const projectIds = new Set([...members].map(({ slot }) => slot.projectId));
  for (const member of members) {
    clearTimeout(member.expiry);
  }
  members.clear();
  for (const projectId of projectIds) {
    dropUnusedSnapshots(projectId);
  }
  await workspacesSettled();
}
