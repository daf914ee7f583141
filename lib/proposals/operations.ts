import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { ReinsError } from "@/lib/base/errors";
import { byId, optionalId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import type { Proposal } from "@/prisma/generated/client";
import { ProposalStatus } from "@/prisma/generated/enums";
import { loadProposal, runIdsOf } from "./proposal";
import { listedProposal, proposalDetail } from "./schema";
import { detailProposal, showProposal } from "./views";

const omit = z.literal("files").optional().describe("Leaves `files` empty, which is much quicker for a large change");

function trimmed(proposal: Proposal, omitted: "files" | undefined): Proposal {
  return omitted ? { ...proposal, files: "[]" } : proposal;
}

/** By unit. The forks of a whole goal all propose under the goal's title, since that is what the winner's commit says. */
async function forkTitles(proposals: Proposal[]): Promise<Map<string, string>> {
  const units = await db().unit.findMany({
    where: { id: { in: proposals.map(({ unitId }) => unitId) } },
    select: { id: true, title: true, rivalOf: true, pickedBy: true },
  });
  const forks = units.filter(({ rivalOf, pickedBy }) => rivalOf !== null || pickedBy !== null);
  return new Map(forks.map(({ id, title }) => [id, title]));
}

const provenance = z.object({
  commit: z.string(),
  goal_id: z.string(),
  proposal_id: z.string(),
  title: z.string(),
  approved_by: z.string().nullable(),
  proofs: z.array(z.object({ run_id: z.string(), hash: z.string() })),
});

export const proposalOperations = {
  list: operation("read", { method: "GET", path: "/proposals", summary: "List proposals, newest first" })
    .input(
      pageQuery.extend({
        goal_id: optionalId,
        unit_id: optionalId,
        project_id: optionalId,
        status: z.enum(ProposalStatus).optional(),
        omit,
      }),
    )
    .output(pageOf(listedProposal))
    .handler(async ({ input }) => {
      const filter = {
        goalId: input.goal_id,
        unitId: input.unit_id,
        projectId: input.project_id,
        status: input.status,
      };
      const proposals = await db().proposal.findMany(pageWindow(input, "desc", filter));
      const forks = await forkTitles(proposals);
      return toPage(proposals, input, (proposal) => {
        const fork = forks.get(proposal.unitId) ?? null;
        return { ...showProposal(trimmed(proposal, input.omit)), fork: fork === proposal.title ? null : fork };
      });
    }),

  get: operation("read", { method: "GET", path: "/proposals/{id}", summary: "Read a proposal" })
    .input(byId.extend({ omit }))
    .output(proposalDetail)
    .handler(async ({ input, context }) =>
      detailProposal(trimmed(await loadProposal(db(), input.id), input.omit), context.actor.id),
    ),

  trace: operation("read", {
    method: "GET",
    path: "/commits/{commit}",
    summary: "Find the goal, proofs and approver of a landed commit",
  })
    .input(
      z.strictObject({
        commit: z
          .string()
          .trim()
          .toLowerCase()
          .regex(/^[0-9a-f]{7,64}$/, "Give at least 7 characters of a commit hash"),
      }),
    )
    .output(provenance)
    .handler(async ({ input: { commit } }) => {
      // A range uses the index, where a prefix match would not.
      const landed = await db().proposal.findMany({
        where: {
          landedCommit: { gte: commit, lt: `${commit}g` },
          branch: { not: "staging" },
          status: { in: ["applied", "reverted"] },
        },
        orderBy: [{ landedCommit: "asc" }, { id: "asc" }],
      });
      const [proposal] = landed;
      if (!proposal?.landedCommit) {
        throw new ReinsError("not_found", `Reins landed no commit that starts with ${commit}.`);
      }
      if (landed.some((other) => other.landedCommit !== proposal.landedCommit)) {
        throw new ReinsError("conflict", `Several landed commits start with ${commit}. Give more of the hash.`);
      }
      const proofs = await db().proof.findMany({
        where: { runId: { in: runIdsOf(proposal) } },
        select: { runId: true, hash: true },
      });
      return {
        commit: proposal.landedCommit,
        goal_id: proposal.goalId,
        proposal_id: proposal.id,
        title: proposal.title,
        approved_by: proposal.approvedBy,
        proofs: proofs.map(({ runId, hash }) => ({ run_id: runId, hash })),
      };
    }),
};
