"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useRefusal } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { Field, Input } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { numberIn } from "@/components/ui/form-data";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { defaultSettings, type InstanceSettings } from "@/lib/projects/settings";
import { GoalDefaults, goalDefaultsIn } from "./goal-defaults";
import { SampleCard } from "./sample";
import { SandboxStatus } from "./sandbox-status";

const caps = [
  { name: "max_daily_cost_usd", label: "Daily cap (USD)" },
  { name: "max_monthly_cost_usd", label: "Monthly cap (USD)" },
] as const;

function InstanceForm({ saved }: { saved: InstanceSettings }): ReactNode {
  const readOnly = useRefusal("instance.manage") !== undefined;
  const update = useMutation(
    api.instance.update.mutationOptions({
      onSuccess: () => toast.success("Saved the settings"),
      meta: { inline: true },
    }),
  );

  function submit(data: FormData): void {
    const spend = Object.fromEntries(caps.map(({ name }) => [name, numberIn(data, name) ?? null]));
    update.mutate({ settings: { ...goalDefaultsIn(data), ...spend } });
  }

  return (
    <Form onSubmit={submit}>
      <fieldset disabled={readOnly} className="min-w-0">
        <Section title="Spend caps" description="Ceilings on what all agents together may spend.">
          <FieldRow>
            {caps.map(({ name, label }) => (
              <Field key={name} label={label}>
                <Input name={name} type="number" min={0} step="any" placeholder="None" defaultValue={saved[name]} />
              </Field>
            ))}
          </FieldRow>
        </Section>
        <Section title="Defaults for goals" description="A project or a goal can set its own.">
          <GoalDefaults saved={saved} inherited={defaultSettings} />
        </Section>
      </fieldset>
      <FormFooter of={update} permission="instance.manage">
        Save
      </FormFooter>
    </Form>
  );
}

export function Instance(): ReactNode {
  const instance = useQuery(api.instance.get.queryOptions());
  return (
    <Query of={instance}>
      {({ settings }) => (
        <>
          <div className="mb-8 border-b pb-8">
            <InstanceForm key={JSON.stringify(settings)} saved={settings} />
          </div>
          <Section title="Sandbox">
            <SandboxStatus />
          </Section>
          <Section title="Sample">
            <SampleCard title="A goal to try Reins on" />
          </Section>
        </>
      )}
    </Query>
  );
}
