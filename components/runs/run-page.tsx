"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Page } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { runStates } from "@/lib/runs/states";
import { FinishedRun } from "./finished-run";
import { LiveRun } from "./live-run";

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useQuery(api.runs.get.queryOptions({ input: { id } }));
  return (
    <Page width="wide">
      <Query of={query}>
        {(run) => (runStates.isFinal(run.status) ? <FinishedRun run={run} /> : <LiveRun run={run} />)}
      </Query>
    </Page>
  );
}
