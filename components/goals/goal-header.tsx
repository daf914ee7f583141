"use client";

import { FolderGit2, Pencil, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useOwnerRefusal } from "@/components/api/actor";
import { client } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { spellDuration } from "@/lib/base/durations";
import type { GoalView } from "@/lib/goals/schema";
import { ActButton } from "./act-button";
import { CostAgainstBudget } from "./cost";
import { AmendGoal } from "./form/amend-goal";
import { hasNoAgent, isUnderWay } from "./standing";

function Actions({ goal }: { goal: GoalView }): ReactNode {
  const { id, title, status } = goal;
  const refusal = useOwnerRefusal(goal.owner.id, "goals.write");
  const cancel = (
    <Confirm
      trigger={
        <Button permission="goals.cancel_own" refusal={refusal}>
          Cancel
        </Button>
      }
      title="Cancel this goal?"
      description={`All work on "${title}" stops, and its open proposals are rejected. It cannot be started again.`}
      action="Cancel the goal"
      danger
      onConfirm={() => client.goals.cancel({ id })}
    />
  );
  if (status !== "draft") {
    return (
      <>
        {!hasNoAgent(goal) && <AmendGoal goal={goal} />}
        {cancel}
      </>
    );
  }
  return (
    <>
      {cancel}
      <ButtonLink href={`/goals/${id}/edit`} permission="goals.write">
        <Pencil />
        Edit
      </ButtonLink>
      <ActButton variant="primary" permission="goals.write" act={() => client.goals.start({ id })}>
        <Play />
        Start
      </ActButton>
    </>
  );
}

export function GoalHeader({ goal }: { goal: GoalView }): ReactNode {
  const { project_id, budget } = goal;
  return (
    <PageHeader
      back={{ href: "/goals", label: "Goals" }}
      title={goal.title}
      badges={
        <>
          <Status of="goal" value={goal.status} />
          {goal.scripted && <ScriptedBadge />}
        </>
      }
      description={
        <div className="flex flex-wrap items-center gap-x-5 gap-y-1">
          {project_id && (
            <Link href={`/settings/projects/${project_id}`} className="flex items-center gap-1.5 hover:text-fg">
              <FolderGit2 className="size-3.5" />
              {project_id}
            </Link>
          )}
          <span>
            {goal.owner.name}, <RelativeTime at={goal.created_at} />
          </span>
          {!hasNoAgent(goal) && <CostAgainstBudget goal={goal} />}
          {budget.max_duration_ms !== null && <span>Time limit {spellDuration(budget.max_duration_ms)}</span>}
        </div>
      }
      actions={(goal.status === "draft" || isUnderWay(goal)) && <Actions goal={goal} />}
    />
  );
}
