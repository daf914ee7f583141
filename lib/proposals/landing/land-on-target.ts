import { refusalIn } from "@/lib/base/errors";
import { transact } from "@/lib/platform/db/transact";
import { isAncestor } from "@/lib/platform/git/objects";
import { fetchTarget, notePush, storeOf } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { evidenceOf, placementColumns, placementOf } from "../proposal";
import { deliver } from "./deliver";
import { landingRef } from "./landing-commit";
import { type Obstacle, type Order, prepareLanding, type Ready } from "./prepare-landing";

export type Landing =
  | Ready
  | Obstacle
  | { kind: "held"; cause: string }
  /** Someone decided otherwise before anything was sent. */
  | { kind: "overtaken" };

/** What the last round tried to send, and why it was refused. */
type Attempt = { intent: Ready | null; refusal?: string };

/** How often a landing starts over because the branch moved under it. */
const ROUNDS = 20;

/**
 * Lands exactly once. The commit is stored as an intent before it is sent, and each round begins by looking for the
 * last intent on the branch, so neither a crash nor a lost reply can land it twice. `ready` means that it has landed.
 */
export async function landOnTarget(order: Order): Promise<Landing> {
  const { proposal, commander } = order;
  let last: Attempt = {
    intent: proposal.landedCommit
      ? { kind: "ready", placement: placementOf(proposal), evidence: evidenceOf(proposal) }
      : null,
  };
  try {
    for (let round = 0; round < ROUNDS; round += 1) {
      const result = await attempt(order, last);
      if ("kind" in result) {
        return result;
      }
      last = result;
    }
    return {
      kind: "held",
      cause: `${commander.project.targetBranch} kept moving while the proposal was landing. Retry.`,
    };
  } catch (error) {
    return {
      kind: "held",
      cause: refusalIn(error) + (last.intent ? " Retry finds out whether the last push arrived." : ""),
    };
  }
}

async function attempt(order: Order, { intent, refusal }: Attempt): Promise<Landing | Attempt> {
  const { project, signal } = order.commander;
  const tip = await fetchTarget(project, signal);
  if (intent && (await isAncestor(storeOf(project.id), intent.placement.commit, tip))) {
    return intent;
  }
  if (refusal && intent?.placement.on === tip) {
    return { kind: "held", cause: refusal };
  }
  const prepared = await prepareLanding(order, tip);
  if (prepared.kind !== "ready" || prepared.placement.commit === tip) {
    return prepared;
  }
  if (!(await recordIntent(order.proposal, prepared))) {
    return { kind: "overtaken" };
  }
  try {
    const { commit } = prepared.placement;
    await deliver(project, { from: tip, to: commit, ref: `refs/reins/${landingRef(commit)}` });
    notePush(project.id, commit);
    return prepared;
  } catch (error) {
    return { intent: prepared, refusal: refusalIn(error) };
  }
}

async function recordIntent({ id, version }: Proposal, { placement, evidence }: Ready): Promise<boolean> {
  const data = { ...placementColumns(placement), evidence: JSON.stringify(evidence) };
  const { count } = await transact((tx) => tx.proposal.updateMany({ where: { id, version }, data }));
  return count === 1;
}
