import { CirclePause, Snowflake } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { hasRun, InjectConstraint } from "@/components/forks/fork-dialogs";
import { ButtonLink } from "@/components/ui/button";
import type { UnitView } from "@/lib/goals/schema";
import { ActButton } from "../act-button";
import { CancelUnit } from "../cancel-unit";
import { NeedActions, NeedCard } from "../need-card";
import { UnitName } from "../units";

function FrozenCard({ unit }: { unit: UnitView }): ReactNode {
  return (
    <NeedCard icon={<Snowflake />} title="Its agent is frozen" subject={<UnitName id={unit.id} />}>
      <p>
        It keeps its work, and goes on by itself once {unit.agent_id} is unfrozen.
        {hasRun(unit) && " To hand it to another agent now, inject a constraint and choose one."}
      </p>
      <NeedActions>
        <ButtonLink href={`/releases/${unit.agent_id}`} variant="primary">
          Open its releases
        </ButtonLink>
        {hasRun(unit) && <InjectConstraint unit={unit} />}
        <CancelUnit unit={unit} />
      </NeedActions>
    </NeedCard>
  );
}

export function PausedCard({ unit }: { unit: UnitView }): ReactNode {
  const { id, reason, waits_for } = unit;
  if (waits_for === "unfreeze") {
    return <FrozenCard unit={unit} />;
  }
  return (
    <NeedCard icon={<CirclePause />} title="Paused" subject={<UnitName id={id} />}>
      <p>{reason} It keeps its conversation and files.</p>
      <NeedActions>
        <ActButton variant="primary" permission="goals.write" act={() => client.units.resume({ id })}>
          Resume
        </ActButton>
        {hasRun(unit) && <InjectConstraint unit={unit} />}
      </NeedActions>
    </NeedCard>
  );
}
