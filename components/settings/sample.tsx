"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { ScriptedBadge } from "@/components/ui/status";

function SampleActions(): ReactNode {
  const router = useRouter();
  const sample = useQuery(api.sample.get.queryOptions()).data;
  const load = useMutation(
    api.sample.load.mutationOptions({ onSuccess: ({ goal_id }) => router.push(`/goals/${goal_id}`) }),
  );
  if (!sample?.loaded || load.isPending) {
    return (
      <Button permission="instance.manage" pending={load.isPending} onClick={() => load.mutate(undefined)}>
        Load the sample
      </Button>
    );
  }
  return (
    <>
      {sample.goal_id && <ButtonLink href={`/goals/${sample.goal_id}`}>Open the sample</ButtonLink>}
      <Confirm
        trigger={
          <Button variant="ghost" permission="instance.manage">
            Remove
          </Button>
        }
        title="Remove the sample?"
        description="Its repository, agents and scripted model are deleted, with every goal in its project. Proofs stay."
        action="Remove the sample"
        danger
        onConfirm={() => client.sample.remove()}
      />
    </>
  );
}

export function SampleCard({ title }: { title: string }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-3 rounded-lg border bg-subtle p-4">
      <div className="grow basis-72 space-y-1">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {title}
          <ScriptedBadge />
        </p>
        <p className="text-muted">
          A small real repository and a scripted model show a goal from start to merge. It needs no key and costs
          nothing.
        </p>
      </div>
      <div className="flex gap-2 max-md:grow max-md:*:grow">
        <SampleActions />
      </div>
    </div>
  );
}
