"use client";

import { useQuery } from "@tanstack/react-query";
import { Snowflake } from "lucide-react";
import type { ReactNode } from "react";
import { useOwnerRefusal } from "@/components/api/actor";
import { api, client, type Outputs } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field, Input } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import { Query } from "@/components/ui/query";
import { plural } from "@/lib/base/text";
import type { Standing } from "./serving";

type Work = Outputs["agents"]["freezeImpact"]["runs"];

function WorkList({ label, work }: { label: string; work: Work }): ReactNode {
  return (
    <div className="space-y-1 px-3 py-2.5">
      <p className="font-medium">{label}</p>
      {work.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: A keyboard can scroll only what takes the focus.
        <ul aria-label={label} tabIndex={0} className="max-h-36 space-y-0.5 overflow-y-auto">
          {work.map(({ id, title, owner }) => (
            <li key={id} className="flex justify-between gap-3">
              <span className="truncate">{title}</span>
              <span className="max-w-2/5 shrink-0 truncate text-muted">{owner}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** The button does not wait for this, since a freeze is wanted most when things are slow. */
function Impact({ id }: { id: string }): ReactNode {
  const impact = useQuery(api.agents.freezeImpact.queryOptions({ input: { id }, gcTime: 0 }));
  return (
    <Query of={impact}>
      {({ runs, landings }) => (
        <div className="divide-y rounded-lg border bg-subtle">
          <WorkList
            label={runs.length > 0 ? `Cancels ${plural(runs.length, "run")}` : "No run is active"}
            work={runs}
          />
          <WorkList
            label={landings.length > 0 ? `Holds ${plural(landings.length, "landing")}` : "No landing would be held"}
            work={landings}
          />
        </div>
      )}
    </Query>
  );
}

export function Freeze({ agent: { id, name, owner } }: { agent: Standing }): ReactNode {
  const refusal = useOwnerRefusal(owner.id, "releases.manage");
  return (
    <Confirm
      trigger={
        <Button permission="agents.freeze_own" refusal={refusal}>
          <Snowflake />
          Freeze now
        </Button>
      }
      title={`Freeze ${name}?`}
      description="It starts no new run, by any route. Its active runs are cancelled and their tasks pause, at no cost in attempts. Work that no person approved does not land."
      danger
      action={`Freeze ${name}`}
      onConfirm={(data) => client.agents.freeze({ id, reason: textIn(data, "reason") })}
    >
      <Impact id={id} />
      <p className="text-muted">Work that it has finished outside Reins is not reversed.</p>
      <Field label="Reason" hint="Optional. It goes in the history.">
        <Input name="reason" />
      </Field>
    </Confirm>
  );
}

export function Unfreeze({ agent: { id, name } }: { agent: Standing }): ReactNode {
  return (
    <Confirm
      trigger={<Button permission="releases.manage">Unfreeze</Button>}
      title={`Unfreeze ${name}?`}
      description="It takes new work again, and the tasks and landings that waited for it go on."
      action={`Unfreeze ${name}`}
      onConfirm={() => client.agents.unfreeze({ id })}
    />
  );
}
