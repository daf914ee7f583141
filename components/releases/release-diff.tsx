"use client";

import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense } from "react";
import { api, client } from "@/components/api/client";
import { LogView } from "@/components/ui/log-view";
import { Query } from "@/components/ui/query";
import { Loading } from "@/components/ui/states";
import { limits } from "@/lib/base/limits";
import type { ReleaseSummary } from "@/lib/releases/schema";

const PatchView = lazy(() => import("@/components/diffs/patch-view"));

export function ReleaseDiff({ release: { id, name, agent_id } }: { release: ReleaseSummary }): ReactNode {
  const diff = useQuery(api.releases.diff.queryOptions({ input: { id } }));

  async function readWholeFile(): Promise<string> {
    return (await client.releases.diff({ id, context: limits.agentFileBytes })).patch ?? "";
  }

  return (
    <Query of={diff}>
      {({ against, patch, yaml }) =>
        against && patch?.trim() ? (
          <div className="overflow-hidden rounded-lg border">
            <p className="border-b bg-subtle px-3 py-2 font-medium">
              From the stable {against} to {name}
            </p>
            <Suspense fallback={<Loading />}>
              <PatchView
                key={against}
                path={`${agent_id}.yaml`}
                patch={patch}
                only={null}
                layout="unified"
                readWholeFile={readWholeFile}
                onHiddenThread={() => {}}
                review={undefined}
              />
            </Suspense>
          </div>
        ) : (
          <LogView label={`Definition of ${name}`} text={yaml} from="start" />
        )
      }
    </Query>
  );
}
