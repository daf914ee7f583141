"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { LogView } from "@/components/ui/log-view";
import type { GoalView, UnitView } from "@/lib/goals/schema";
import { type GoalOverrides, resolveSettings } from "@/lib/projects/settings";
import { describeGates } from "../describe-gates";
import { useInherited } from "../form/settings";
import { Prose } from "../prose";
import { hasNoAgent } from "../standing";
import { isWholeGoal } from "../tree/nodes";
import { UnitName, useUnits } from "../units";
import { Part } from "./part";

const NAMED_DEPENDENCIES = 50;

function UnitFacts({ unit }: { unit: UnitView }): ReactNode {
  const { agent_id, llm, attempts, proposal_id, depends_on } = unit;
  const origin = useUnits().byId.get(unit.forked_from ?? "");
  if (agent_id === null && proposal_id === null) {
    return null;
  }
  return (
    <Facts>
      {agent_id && (
        <Fact label={unit.kind === "task" ? "Agent" : "Planner"}>
          <Link href={`/agents/${agent_id}`} className="link">
            {agent_id}
          </Link>
        </Fact>
      )}
      {llm && <Fact label="Model">{llm.model}</Fact>}
      {attempts > 0 && <Fact label="Attempts">{attempts}</Fact>}
      {origin && !isWholeGoal(origin) && (
        <Fact label="Forked from">
          <span className="flex">
            <UnitName id={origin.id} />
          </span>
        </Fact>
      )}
      {proposal_id && (
        <Fact label="Proposal">
          <Link href={`/reviews/${proposal_id}`} className="link">
            View the change
          </Link>
        </Fact>
      )}
      {depends_on.length > 0 && (
        <Fact label="Depends on">
          <span className="flex max-h-32 flex-col overflow-y-auto *:shrink-0">
            {depends_on.slice(0, NAMED_DEPENDENCIES).map((id) => (
              <UnitName key={id} id={id} />
            ))}
            {depends_on.length > NAMED_DEPENDENCIES && `and ${depends_on.length - NAMED_DEPENDENCIES} more`}
          </span>
        </Fact>
      )}
    </Facts>
  );
}

function Gates({ goal, own = {} }: { goal: GoalView; own: GoalOverrides | undefined }): ReactNode {
  const inherited = useInherited(goal.project_id);
  const settings = resolveSettings(goal.status === "draft" ? inherited : {}, goal.settings, own);
  const hasTasks = goal.root.kind === "plan" || (goal.root.kind === "team" && !hasNoAgent(goal));
  return (
    <Part title="Gates">
      <p>{describeGates(settings, hasTasks)}</p>
    </Part>
  );
}

function Passage({ title, text }: { title: string; text: string | null | undefined }): ReactNode {
  return (
    text && (
      <Part title={title}>
        <Prose label={title} text={text} />
      </Part>
    )
  );
}

/** What a unit was asked and told, and what it answered. */
export function UnitContext({ goal, unit }: { goal: GoalView; unit: UnitView }): ReactNode {
  const detail = useQuery(api.units.get.queryOptions({ input: { id: unit.id } })).data;
  const isResult = unit.id === goal.root.id && goal.status === "succeeded";
  return (
    <>
      <UnitFacts unit={unit} />
      <Passage title="Constraint" text={unit.constraint} />
      {unit.parent_id === null && <Passage title="Objective" text={goal.objective} />}
      <Passage title="Prompt" text={detail?.prompt} />
      {goal.reverts_id && (
        <Part title="Reverts">
          <Link href={`/reviews/${goal.reverts_id}`} className="link">
            The original change
          </Link>
        </Part>
      )}
      {goal.project_id && <Gates goal={goal} own={detail?.settings} />}
      {!hasNoAgent(goal) && !isResult && <Passage title="Output" text={detail?.output} />}
      {detail && detail.feedback.length > 0 && (
        <Part title="Feedback">
          <LogView label="Feedback" text={detail.feedback.join("\n\n")} from="start" />
        </Part>
      )}
    </>
  );
}
