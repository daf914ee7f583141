import type { GoalSettings } from "@/lib/projects/settings";
import { storeOf } from "@/lib/projects/store";
import type { Commander } from "@/lib/runs/commands";
import type { Proposal } from "@/prisma/generated/client";
import { type ConflictDraft, draftConflict } from "../conflicts/draft-conflict";
import { gatherEvidence, passed } from "../gather-evidence";
import { evidenceOf } from "../proposal";
import type { Evidence, Placement } from "../schema";
import { landingCommit } from "./landing-commit";
import { mergeOnto } from "./merge";
import { replay } from "./replay";

export type Order = {
  proposal: Proposal;
  /** For a promotion, the candidate's proposals, which keep their own commits and trailers. */
  series: Proposal[];
  commander: Commander;
  settings: GoalSettings;
};

export type Ready = { kind: "ready"; placement: Placement; evidence: Evidence[] };

export type Obstacle =
  { kind: "conflict"; conflict: ConflictDraft } | { kind: "checks_failed"; placement: Placement; evidence: Evidence[] };

const NAMED_PATHS = 10;

export function listPaths(paths: string[]): string {
  const more = paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : "";
  return paths.slice(0, NAMED_PATHS).join(", ") + more;
}

/** Makes the commit that would put a proposal on `tip`, and checks it in exactly that form. It moves no branch. */
export async function prepareLanding(
  { proposal, series, commander, settings }: Order,
  tip: string,
): Promise<Ready | Obstacle> {
  const store = storeOf(proposal.projectId);
  const earlier = evidenceOf(proposal);
  const merge = await mergeOnto(store, tip, proposal);
  if (merge.kind === "conflict") {
    return { kind: "conflict", conflict: await draftConflict(store, proposal, tip, merge) };
  }
  if (merge.kind === "empty") {
    const note = "The branch held this change already, so no commit was added.";
    return { kind: "ready", placement: { on: tip, commit: tip, note, series: [] }, evidence: earlier };
  }
  // A series that merges as a whole can still clash at one step. It then lands as a whole.
  const replayed = series.length > 0 ? await replay(series, tip) : null;
  const placed =
    replayed?.kind === "replayed" ? replayed : { commit: await landingCommit(proposal, tip, merge.tree), series: [] };
  const note =
    merge.sharedPaths.length > 0 ? `Merged with newer edits to other parts of ${listPaths(merge.sharedPaths)}.` : null;
  const placement = { on: tip, commit: placed.commit, series: placed.series, note };
  const found = await gatherEvidence(commander, settings, placement.commit);
  const isKnown = (one: Evidence): boolean =>
    earlier.some(
      ({ tree, command, exit_code }) => tree === one.tree && command === one.command && exit_code === one.exit_code,
    );
  const evidence = [...earlier, ...found.filter((one) => !isKnown(one))];
  return { kind: passed(found) ? "ready" : "checks_failed", placement, evidence };
}
