import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { fetchTarget, isOnTarget } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { type Landing, landOnTarget } from "../landing/land-on-target";
import { type Order, prepareLanding, type Ready } from "../landing/prepare-landing";
import { closingNothing } from "./describe";
import { homeOf } from "./pull-request";

/** A commit that is ready to be put on a pull request. */
export type Offer = Omit<Ready, "kind"> & { kind: "offer"; home: string };

/** A goal that has a pull request keeps to it, whatever the project's setting has become. */
export async function goesByPullRequest({ proposal, commander }: Order): Promise<boolean> {
  return (
    commander.project.settings.delivery === "pull_request" ||
    (await db().pullRequest.count({ where: { goalId: proposal.goalId, number: { not: null } } })) > 0
  );
}

function disarmed(proposal: Proposal): Proposal {
  return { ...proposal, title: closingNothing(proposal.title), summary: closingNothing(proposal.summary) };
}

/** Merges and checks as any landing does. Nothing is sent, so GitHub can never hold up the queue. */
export async function prepareOffer(order: Order): Promise<Landing | Offer> {
  const { proposal, series, commander } = order;
  const { project, signal } = commander;
  if (!project.github) {
    throw new ReinsError("conflict", "The goal has a pull request, but the project has no GitHub token. Give it one.");
  }
  const tip = await fetchTarget(project, signal);
  // A push from before the project took to pull requests may have arrived after all.
  if (proposal.landedCommit && (await isOnTarget(project.id, proposal.landedCommit))) {
    return landOnTarget(order);
  }
  const prepared = await prepareLanding({ ...order, proposal: disarmed(proposal), series: series.map(disarmed) }, tip);
  return prepared.kind === "ready" ? { ...prepared, kind: "offer", home: homeOf(project.github) } : prepared;
}
