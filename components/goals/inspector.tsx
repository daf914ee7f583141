"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Pause, Play, X } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useId } from "react";
import { api, client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Money } from "@/components/ui/figures";
import { LogView } from "@/components/ui/log-view";
import { Status } from "@/components/ui/status";
import { spellDuration } from "@/lib/base/durations";
import { formatUsd } from "@/lib/base/money";
import type { GoalView, UnitDetail, UnitView } from "@/lib/goals/schema";
import { unfinished } from "@/lib/goals/states";
import { type GoalOverrides, resolveSettings } from "@/lib/projects/settings";
import { ActButton } from "./act-button";
import { CancelUnit } from "./cancel-unit";
import { describeGates } from "./describe-gates";
import { useInherited } from "./form/settings";
import { Prose } from "./prose";
import { hasNoAgent, isUnderWay } from "./standing";
import { UnitName, useUnits } from "./units";

export const INSPECTOR_ID = "inspector";

function Controls({ unit }: { unit: UnitView }): ReactNode {
  const { id, status, kind, parent_id } = unit;
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {status === "running" && kind !== "team" && (
        <ActButton permission="goals.write" act={() => client.units.pause({ id })}>
          <Pause />
          Pause
        </ActButton>
      )}
      {status === "paused" && (
        <ActButton permission="goals.write" act={() => client.units.resume({ id })}>
          <Play />
          Resume
        </ActButton>
      )}
      {parent_id && unfinished.includes(status) && <CancelUnit unit={unit} />}
    </div>
  );
}

function UnitFacts({ unit, budget }: { unit: UnitView; budget: UnitDetail["budget"] | undefined }): ReactNode {
  const { max_cost_usd = null, max_duration_ms = null } = budget ?? {};
  return (
    <Facts>
      {unit.agent_id && (
        <>
          <Fact label={unit.kind === "task" ? "Agent" : "Planner"}>
            <Link href={`/agents/${unit.agent_id}`} className="link">
              {unit.agent_id}
            </Link>
          </Fact>
          <Fact label="Own cost">
            <Money usd={unit.spent_usd} />
            {max_cost_usd !== null && <span className="text-muted"> of {formatUsd(max_cost_usd)}</span>}
          </Fact>
        </>
      )}
      {max_duration_ms !== null && <Fact label="Time limit">{spellDuration(max_duration_ms)}</Fact>}
      {unit.attempts > 0 && <Fact label="Attempts">{unit.attempts}</Fact>}
      {unit.run_ids.length > 0 && (
        <Fact label="Runs">
          <span className="flex flex-wrap gap-x-3 gap-y-1">
            {unit.run_ids.map((id, index) => (
              <Link key={id} href={`/runs/${id}`} prefetch={false} className="link">
                Run {index + 1}
              </Link>
            ))}
          </span>
        </Fact>
      )}
      {unit.proposal_id && (
        <Fact label="Proposal">
          <Link href={`/reviews/${unit.proposal_id}`} className="link">
            View the change
          </Link>
        </Fact>
      )}
      {unit.depends_on.length > 0 && (
        <Fact label="Depends on">
          <span className="flex max-h-32 flex-col overflow-y-auto *:shrink-0">
            {unit.depends_on.map((id) => (
              <UnitName key={id} id={id} />
            ))}
          </span>
        </Fact>
      )}
    </Facts>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1.5 border-t pt-4">
      <h3 className="font-medium text-muted text-xs">{title}</h3>
      {children}
    </div>
  );
}

function Gates({ goal, own = {} }: { goal: GoalView; own: GoalOverrides | undefined }): ReactNode {
  const inherited = useInherited(goal.project_id);
  const settings = resolveSettings(goal.status === "draft" ? inherited : {}, goal.settings, own);
  return (
    <Part title="Gates">
      <p>{describeGates(settings, goal.root.kind !== "task" && !hasNoAgent(goal))}</p>
    </Part>
  );
}

/** The selected unit, or else the goal as a whole. */
export function Inspector({ goal }: { goal: GoalView }): ReactNode {
  const { selected, select } = useUnits();
  const heading = useId();
  const unit = selected ?? goal.root;
  const isTask = unit.parent_id !== null;
  const detail = useQuery(api.units.get.queryOptions({ input: { id: unit.id } })).data;
  const brief = isTask ? { label: "Prompt", text: detail?.prompt } : { label: "Objective", text: goal.objective };
  return (
    <aside
      id={INSPECTOR_ID}
      aria-labelledby={heading}
      className={clsx(
        "space-y-4 xl:sticky xl:top-6 xl:max-h-[calc(100dvh-3rem)] xl:overflow-y-auto xl:px-1 xl:pb-1",
        !isTask && "order-2",
      )}
    >
      <div className="flex min-h-8 items-center justify-between gap-2">
        <h2 id={heading} className="min-w-0 font-semibold text-base">
          {isTask ? unit.title : "Details"}
        </h2>
        {isTask && (
          <Button variant="ghost" size="icon" aria-label="Close the task" onClick={() => select("")}>
            <X />
          </Button>
        )}
      </div>
      {isTask && (
        <div>
          <Status of="unit" value={unit.status} reason={unit.reason} as="explained" />
        </div>
      )}
      {isUnderWay(goal) && <Controls key={unit.id} unit={unit} />}
      {(unit.agent_id ?? unit.proposal_id) && <UnitFacts unit={unit} budget={detail?.budget} />}
      {brief.text && (
        <Part title={brief.label}>
          <Prose label={brief.label} text={brief.text} />
        </Part>
      )}
      {goal.reverts_id && (
        <Part title="Reverts">
          <Link href={`/reviews/${goal.reverts_id}`} className="link">
            The original change
          </Link>
        </Part>
      )}
      {goal.project_id && <Gates goal={goal} own={detail?.settings} />}
      {unit.output && !hasNoAgent(goal) && (isTask || goal.status !== "succeeded") && (
        <Part title="Output">
          <Prose label="Output" text={unit.output} />
        </Part>
      )}
      {detail && detail.feedback.length > 0 && (
        <Part title="Feedback">
          <LogView label="Feedback" text={detail.feedback.join("\n\n")} from="start" />
        </Part>
      )}
    </aside>
  );
}
