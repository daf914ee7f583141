import { once } from "node:events";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import type { CommandResult } from "@/lib/platform/process/command";
import { runCommand } from "@/lib/platform/process/run-command";
import { sha256 } from "@/lib/platform/secrets";
import type { Project } from "../project";
import { isOnTarget } from "../store";
import { capture } from "./capture";
import { copyInto } from "./copy-files";
import type { Recipe } from "./recipe";
import type { Slot } from "./slot";
import type { Snapshot } from "./snapshot";
import { findSnapshot } from "./snapshot-files";
import type { WorkspaceRequest } from "./workspace";

export type Order = WorkspaceRequest & {
  /** Makes `setup_command` run even if its result is saved, and hears how it ended. */
  onSetUp?: ((result: CommandResult) => void) | undefined;
};

/** The first set-up under way for each recipe. Others wait for it, since its result will most likely serve them. */
const leaders = singleton("workspaces.setups", () => new Map<string, Promise<unknown>>());

/** Finds the recipe's saved result, or makes it in `slot`. */
export async function setUp(project: Project, slot: Slot, recipe: Recipe, order: Order): Promise<Snapshot> {
  if (order.onSetUp) {
    return runRecipe(project, slot, recipe, order);
  }
  const keys = [recipe.key, privateKey(recipe, order.base)];
  const find = (): Promise<Snapshot | undefined> => findSnapshot(project.id, keys, slot.name, recipe.base);
  const saved = await find();
  if (saved) {
    return saved;
  }
  const id = `${project.id} ${recipe.key}`;
  const leader = leaders.get(id);
  if (leader) {
    await untilSettled(leader, order.signal);
    return (await find()) ?? runRecipe(project, slot, recipe, order);
  }
  const own = runRecipe(project, slot, recipe, order).finally(() => leaders.delete(id));
  leaders.set(id, own);
  return own;
}

async function untilSettled(work: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  await Promise.race([Promise.allSettled([work]), ...(signal ? [once(signal, "abort")] : [])]);
  signal?.throwIfAborted();
}

function privateKey(recipe: Recipe, base: string): string {
  return sha256(`${recipe.key} ${base}`);
}

/**
 * Set-up can run any file of the commit. So it runs on the base, never on a checkpoint, and where the base
 * itself is unreviewed work, such as a proposal under test, the result serves that commit alone.
 */
async function runRecipe(project: Project, slot: Slot, recipe: Recipe, order: Order): Promise<Snapshot> {
  await slot.prepare({ base: order.base, files: order.base, snapshot: undefined });
  slot.touched = true;
  await copyInto(slot.files.root, recipe.copies);
  if (recipe.command !== undefined) {
    const result = await runCommand({
      script: recipe.command,
      confinement: slot.confinement(project.settings),
      unconfined: order.unconfined,
      timeoutMs: limits.setupMs,
      signal: order.signal,
      onOutput: order.onOutput,
    });
    order.onSetUp?.(result);
    if (result.exitCode !== 0) {
      throw failureOf(result);
    }
  }
  const isShared = await isOnTarget(project.id, order.base);
  return capture(slot, recipe.base, isShared ? recipe.key : privateKey(recipe, order.base));
}

function failureOf({ exitCode, timedOut, output }: CommandResult): ReinsError {
  const ending = exitCode === null ? "was killed" : `ended with code ${exitCode}`;
  const cause = timedOut ? `ran past its limit of ${limits.setupMs / 60_000} minutes` : ending;
  return new ReinsError(
    "conflict",
    `setup_command ${cause}. Mend it in the project's settings, and try it with Test set-up.\n\n${output}`.trimEnd(),
  );
}
