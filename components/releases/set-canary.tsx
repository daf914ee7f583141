"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { numberIn, textIn } from "@/components/ui/form-data";
import { defaults } from "@/lib/base/limits";
import type { ReleaseView } from "@/lib/releases/schema";
import { GateFields } from "./requirements";

function send(id: string, data: FormData): Promise<unknown> {
  return client.releases.canary({
    id,
    traffic_percent: numberIn(data, "traffic_percent"),
    auto_promote: data.has("auto_promote"),
    override_reason: textIn(data, "override_reason"),
  });
}

function CanaryFields({ percent, autoPromote }: { percent: number; autoPromote: boolean }): ReactNode {
  return (
    <>
      <Field label="Share of new work (%)" hint="From 1 to 99. An even split reaches a verdict soonest.">
        <Input name="traffic_percent" type="number" min={1} max={99} step={1} required defaultValue={percent} />
      </Field>
      <Checkbox
        name="auto_promote"
        label="Promote automatically"
        hint="As soon as it proves not worse than stable. A worse canary is always rolled back automatically."
        defaultChecked={autoPromote}
      />
    </>
  );
}

export function StartCanary({ release: { id, name, gates } }: { release: ReleaseView }): ReactNode {
  return (
    gates.canary && (
      <Confirm
        key={id}
        trigger={
          <Button size="sm" variant={gates.canary.open ? "primary" : "secondary"} permission="releases.manage">
            Start canary
          </Button>
        }
        title={`Make ${name} the canary?`}
        description="Each new task or run goes to it or to stable at random, and Reins compares how often their work is accepted."
        action={`Start ${name} as canary`}
        onConfirm={(data) => send(id, data)}
      >
        <GateFields gate={gates.canary} />
        <CanaryFields percent={defaults.canaryPercent} autoPromote={false} />
      </Confirm>
    )
  );
}

export function AdjustCanary({ release }: { release: ReleaseView }): ReactNode {
  return (
    <Confirm
      key={release.id}
      trigger={
        <Button size="sm" permission="releases.manage">
          Adjust
        </Button>
      }
      title={`Adjust the canary ${release.name}`}
      description="Its evidence so far still counts."
      action="Save"
      onConfirm={(data) => send(release.id, data)}
    >
      <CanaryFields percent={release.traffic_percent} autoPromote={release.auto_promote} />
    </Confirm>
  );
}
