import { storeOf } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { placementOf } from "../proposal";
import type { Placement } from "../schema";
import { landingCommit } from "./landing-commit";
import { mergeOnto } from "./merge";

export type Replay =
  { kind: "replayed"; series: Placement["series"]; commit: string } | { kind: "conflict"; proposal: Proposal };

/** Lays landed proposals on `tip` again, one commit each. On the same tip as before, the commits come out the same. */
export async function replay(proposals: Proposal[], tip: string): Promise<Replay> {
  const series: Placement["series"] = [];
  let on = tip;
  for (const proposal of proposals) {
    const was = placementOf(proposal);
    // One that added no commit last time may be needed now, if what made it redundant has been dropped.
    const change = was.commit === was.on ? proposal : { baseCommit: was.on, commit: was.commit };
    const merge = await mergeOnto(storeOf(proposal.projectId), on, change);
    if (merge.kind === "conflict") {
      return { kind: "conflict", proposal };
    }
    const commit = merge.kind === "empty" ? on : await landingCommit(proposal, on, merge.tree);
    series.push({ id: proposal.id, on, commit });
    on = commit;
  }
  return { kind: "replayed", series, commit: on };
}
