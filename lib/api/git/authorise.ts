// Who may do what with a project over git. The transport asks this, and knows nothing of tokens or proposals.
import { setTimeout as sleep } from "node:timers/promises";
import { requirePermission } from "@/lib/access/actor";
import { tokenActor } from "@/lib/access/tokens";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { loadProject, type Project } from "@/lib/projects/project";
import { fetchTarget, lastFetchedTarget, storeOf } from "@/lib/projects/store";
import { candidateHead } from "@/lib/proposals/candidate";
import { proposalRef } from "../addresses";
import type { View } from "./view";

export type Service = "git-upload-pack" | "git-receive-pack";

/** `opening` is the first request of an exchange, in which git asks for the refs. */
export type GitRequest = { projectId: string; service: Service; opening: boolean; headers: Headers };

/** How long a fetch waits for news of the target branch. Proposals must not be hostage to the repository's host. */
const TARGET_NEWS_MS = 3000;

/** Git sends a token as a password, or as the user name of a URL that has no password. A cookie counts for nothing. */
export function secretIn(headers: Headers): string {
  const [, scheme, value] = /^(Basic|Bearer) +(.+)$/i.exec(headers.get("authorization") ?? "") ?? [];
  if (!scheme || !value) {
    throw new ReinsError("unauthenticated", "Give any user name, and an API token as the password.");
  }
  if (scheme.toLowerCase() === "bearer") {
    return value;
  }
  const [user = "", ...password] = Buffer.from(value, "base64").toString().split(":");
  return password.join(":") || user;
}

/** The target branch, the candidate and the proposals. Checkpoints, landings under way and conflicts stay out of it. */
async function reviewersView({ id, targetBranch }: Project): Promise<View> {
  const head = `refs/heads/${targetBranch}`;
  const candidate = await candidateHead(db(), id);
  const proposals = await db().proposal.findMany({ where: { projectId: id }, select: { id: true, commit: true } });
  const refs = new Map(proposals.map((proposal) => [proposalRef(proposal.id), proposal.commit]));
  refs.set(head, await lastFetchedTarget(id));
  if (candidate) {
    refs.set("refs/candidate/head", candidate.commit);
  }
  return { store: storeOf(id), head, refs };
}

export async function authorise({ projectId, service, opening, headers }: GitRequest): Promise<View> {
  requirePermission(await tokenActor(secretIn(headers)), "read");
  if (service !== "git-upload-pack") {
    throw new ReinsError("forbidden", "An API token cannot push. Work reaches a branch through a proposal.");
  }
  const project = await loadProject(db(), projectId);
  if (opening) {
    await Promise.race([fetchTarget(project).catch(() => undefined), sleep(TARGET_NEWS_MS, undefined, { ref: false })]);
  }
  return reviewersView(project);
}
