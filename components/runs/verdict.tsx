import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ScriptedBadge, SimulationBadge } from "@/components/ui/status";
import type { ProofSummary } from "@/lib/proofs/schema";
import { verdictOf } from "./describe-run";

export function VerdictBadge({ proof }: { proof: ProofSummary }): ReactNode {
  const { icon: Icon, tone, label, explanation } = verdictOf(proof);
  return (
    <Badge tone={tone} title={explanation}>
      <Icon />
      {label}
    </Badge>
  );
}

export function OriginBadges({ of: run }: { of: Pick<ProofSummary, "simulation" | "scripted"> }): ReactNode {
  return (
    <>
      {run.simulation && <SimulationBadge />}
      {run.scripted && <ScriptedBadge />}
    </>
  );
}
