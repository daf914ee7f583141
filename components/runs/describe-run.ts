import { Shield, ShieldAlert } from "lucide-react";
import { type Look, statuses } from "@/components/ui/statuses";
import { limits } from "@/lib/base/limits";
import type { ProofSummary } from "@/lib/proofs/schema";

const ASSIGNMENT = /^# (?:Your task: )?(.+)/m;

/** A goal's run is named by the assignment inside its brief, and any other by its first line. */
export function titleOf({ input, goal_id }: Pick<ProofSummary, "input" | "goal_id">): string {
  const assignment = goal_id === null ? undefined : ASSIGNMENT.exec(input)?.[1];
  const [firstLine = ""] = input.trim().split("\n", 1);
  return (assignment ?? firstLine).slice(0, limits.titleLength);
}

type Judged = Pick<ProofSummary, "signature_valid" | "outcome" | "verification" | "simulation" | "scripted">;

/** A proof in one word. Only a real model's real run, under a good signature, may look like a pass. */
export function verdictOf({ signature_valid, outcome, verification, simulation, scripted }: Judged): Look {
  if (!signature_valid) {
    const explanation = "This record was changed after it was signed. Trust nothing in it, and restore a backup.";
    return { icon: ShieldAlert, tone: "danger", label: "Bad signature", explanation };
  }
  if (outcome === "cancelled") {
    return statuses.run.cancelled;
  }
  const look = statuses.verification[verification];
  if (verification !== "verified" || !(simulation || scripted)) {
    return look;
  }
  const origin = statuses.origin[simulation ? "simulation" : "scripted"];
  return {
    icon: Shield,
    tone: "unsure",
    label: simulation ? "Verified in simulation" : "Verified on a script",
    explanation: `Every check passed. ${origin.explanation}`,
  };
}
