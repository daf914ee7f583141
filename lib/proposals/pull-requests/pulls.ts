import { z } from "zod";
import type { PullRequest } from "@/prisma/generated/client";
import type { GitHubClient } from "./client";
import { branchOf } from "./pull-request";
import { listedPull, type Pull, pull } from "./replies";

export type Text = { title: string; body: string; base: string };

/** With no number on record it looks by branch, since a crash or a lost reply may have hidden the one that was opened. */
export async function findPull(client: GitHubClient, { goalId, number }: PullRequest): Promise<Pull | null> {
  const [owner] = client.github.repository.split("/");
  const query = { head: `${owner}:${branchOf(goalId)}`, state: "all" };
  const known = number ?? (await client.get("/pulls", z.array(listedPull), query))[0]?.number;
  return known === undefined ? null : client.get(`/pulls/${known}`, pull);
}

export function openOrUpdate(client: GitHubClient, goalId: string, found: Pull | null, text: Text): Promise<Pull> {
  return found
    ? client.write("PATCH", `/pulls/${found.number}`, pull, text)
    : client.write("POST", "/pulls", pull, { ...text, head: branchOf(goalId) });
}

export function closePull(client: GitHubClient, { number }: Pull): Promise<Pull> {
  return client.write("PATCH", `/pulls/${number}`, pull, { state: "closed" });
}
