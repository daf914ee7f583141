"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Form, FormError } from "@/components/ui/form";
import { numberIn } from "@/components/ui/form-data";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { defaults, limits } from "@/lib/base/limits";
import { Results } from "./results";

function StartBacktest({ releaseId }: { releaseId: string }): ReactNode {
  const start = useMutation(api.backtests.create.mutationOptions({ meta: { inline: true } }));
  return (
    <Form
      onSubmit={(data) =>
        start.mutate({ id: releaseId, inputs: numberIn(data, "inputs"), max_cost_usd: numberIn(data, "budget") })
      }
    >
      <div className="grid grid-cols-2 items-end gap-3 sm:grid-cols-[7rem_7rem_auto] sm:justify-start">
        <Field label="Last inputs">
          <Input
            name="inputs"
            type="number"
            min={1}
            max={limits.inputsPerBacktest}
            defaultValue={defaults.backtestInputs}
            required
          />
        </Field>
        <Field label="Budget (USD)">
          <Input name="budget" type="number" min={0} step="any" defaultValue={defaults.backtestCostUsd} required />
        </Field>
        <Button type="submit" permission="releases.manage" pending={start.isPending} className="max-sm:col-span-2">
          <History />
          Run backtest
        </Button>
      </div>
      <FormError error={start.error} />
    </Form>
  );
}

export function Backtest({ agentId, releaseId }: { agentId: string; releaseId: string }): ReactNode {
  const backtests = useQuery(api.backtests.list.queryOptions({ input: { release_id: releaseId, limit: 1 } }));
  return (
    <Section
      title="Backtest"
      description={`Replay the last real inputs of ${agentId} against this release, in simulation, within one budget.`}
    >
      <Query of={backtests}>
        {({ items: [latest] }) => (
          <>
            {latest?.status !== "running" && <StartBacktest key={releaseId} releaseId={releaseId} />}
            {latest && <Results key={latest.id} id={latest.id} />}
          </>
        )}
      </Query>
    </Section>
  );
}
