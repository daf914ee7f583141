import { isReinsError } from "@/lib/base/errors";
import { transact } from "@/lib/platform/db/transact";
import { isAncestor } from "@/lib/platform/git/objects";
import type { Project } from "@/lib/projects/project";
import { fetchTarget, storeOf } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { deliver } from "./deliver";
import { landingCommit, landingRef } from "./landing-commit";
import { mergeOnto } from "./merge";

export type Landing =
  | { kind: "landed"; commit: string; note: string | null }
  | { kind: "conflict"; paths: string[] }
  | { kind: "held"; cause: string }
  /** Someone decided otherwise before anything was sent. */
  | { kind: "overtaken" };

/** What the last round tried to send, and why it was refused. */
type Attempt = { intent: string | null; refusal?: { tip: string; cause: string } };

/** How often a landing starts over because the branch moved under it. */
const ROUNDS = 8;

export const ALREADY_THERE = "The branch held this change already, so no commit was added.";

/**
 * Lands exactly once. The commit is stored as an intent before it is sent, and each round begins by looking for the
 * last intent on the branch, so neither a crash nor a lost reply can land it twice.
 */
export async function landOnTarget(project: Project, proposal: Proposal): Promise<Landing> {
  let last: Attempt = { intent: proposal.landedCommit };
  try {
    for (let round = 0; round < ROUNDS; round += 1) {
      const result = await attempt(project, proposal, last);
      if ("kind" in result) {
        return result;
      }
      last = result;
    }
    return { kind: "held", cause: `${project.targetBranch} kept moving while the proposal was landing. Retry.` };
  } catch (error) {
    return {
      kind: "held",
      cause: causeOf(error) + (last.intent ? " Retry finds out whether the last push arrived." : ""),
    };
  }
}

async function attempt(project: Project, proposal: Proposal, last: Attempt): Promise<Landing | Attempt> {
  const store = storeOf(project.id);
  const tip = await fetchTarget(project);
  if (last.intent && (await isAncestor(store, last.intent, tip))) {
    return { kind: "landed", commit: last.intent, note: null };
  }
  if (last.refusal?.tip === tip) {
    return { kind: "held", cause: last.refusal.cause };
  }
  const merge = await mergeOnto(store, tip, proposal);
  if (merge.kind !== "merged") {
    return merge.kind === "empty" ? { kind: "landed", commit: tip, note: ALREADY_THERE } : merge;
  }
  const intent = await landingCommit(proposal, tip, merge.tree);
  if (!(await recordIntent(proposal, intent))) {
    return { kind: "overtaken" };
  }
  try {
    await deliver(project, { from: tip, to: intent, ref: `refs/reins/${landingRef(proposal)}` });
    return { kind: "landed", commit: intent, note: null };
  } catch (error) {
    return { intent, refusal: { tip, cause: causeOf(error) } };
  }
}

function causeOf(error: unknown): string {
  if (!isReinsError(error)) {
    throw error;
  }
  return error.message;
}

async function recordIntent({ id, version }: Proposal, landedCommit: string): Promise<boolean> {
  const { count } = await transact((tx) => tx.proposal.updateMany({ where: { id, version }, data: { landedCommit } }));
  return count === 1;
}
