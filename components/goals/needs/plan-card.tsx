"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { ListTree, Play } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { api } from "@/components/api/client";
import { allAgents } from "@/components/api/lists";
import { TeamEditor } from "@/components/teams/team-editor";
import { useTeam } from "@/components/teams/use-team";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/form";
import { Query } from "@/components/ui/query";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import type { AgentSummary } from "@/lib/agents/schema";
import type { GoalView, UnitDetail } from "@/lib/goals/schema";
import { CancelUnit } from "../cancel-unit";
import { NeedActions, NeedCard } from "../need-card";
import { UnitName } from "../units";

function PlanEditor({ goal, unit, agents }: { goal: GoalView; unit: UnitDetail; agents: AgentSummary[] }): ReactNode {
  const workerAgentId = unit.settings.worker_agent_id ?? goal.settings.worker_agent_id;
  const context = useMemo(() => ({ agents, budget: goal.budget, workerAgentId }), [agents, goal.budget, workerAgentId]);
  const team = useTeam(unit.plan ?? [], context);
  const start = useMutation(api.units.start.mutationOptions({ meta: { inline: true } }));
  useLeaveWarning(team.edited && !start.isSuccess);

  function submit(): void {
    const tasks = team.handIn();
    if (tasks) {
      start.mutate({ id: unit.id, tasks });
    }
  }

  return (
    <>
      <TeamEditor team={team} />
      <FormError error={start.error} />
      <NeedActions>
        <Button variant="primary" permission="goals.write" pending={start.isPending} onClick={submit}>
          <Play />
          Start the plan
        </Button>
        <CancelUnit unit={unit} />
      </NeedActions>
    </>
  );
}

export default function PlanCard({ goal, unitId }: { goal: GoalView; unitId: string }): ReactNode {
  const detail = useQuery(api.units.get.queryOptions({ input: { id: unitId } }));
  const agentList = useQuery(allAgents);
  return (
    <NeedCard icon={<ListTree />} title="A plan waits for you" subject={<UnitName id={unitId} />}>
      <p className="text-muted">Edit it as you like, then start it. To have it planned again, send feedback below.</p>
      <Query of={agentList}>
        {(agents) => (
          <Query of={detail}>
            {(unit) => unit.plan && <PlanEditor key={unit.run_ids.at(-1)} goal={goal} unit={unit} agents={agents} />}
          </Query>
        )}
      </Query>
    </NeedCard>
  );
}
