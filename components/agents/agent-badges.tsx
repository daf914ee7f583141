import type { ReactNode } from "react";
import { ScriptedBadge, Status } from "@/components/ui/status";
import type { AgentSummary } from "@/lib/agents/schema";

export function AgentBadges({ agent }: { agent: AgentSummary }): ReactNode {
  return (
    <>
      {agent.frozen && <Status of="agent" value="frozen" />}
      {agent.scripted && <ScriptedBadge />}
    </>
  );
}
