"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Markdown } from "@/components/ui/markdown";

export function SandboxStatus(): ReactNode {
  const instance = useQuery(api.instance.get.queryOptions());
  const sandbox = instance.data?.sandbox;
  if (!sandbox) {
    return null;
  }
  if (sandbox.available) {
    return (
      <Callout tone="ok" title="The sandbox works">
        Commands write only to their workspace, and reach only the hosts and paths that their project allows.
      </Callout>
    );
  }
  return (
    <Callout
      tone="attention"
      title="There is no sandbox, so each command waits for a person"
      action={
        <Button pending={instance.isFetching} onClick={() => instance.refetch()}>
          Check again
        </Button>
      }
    >
      <Markdown>{`${sandbox.reason} ${sandbox.remedy}`}</Markdown>
    </Callout>
  );
}
