"use client";

import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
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
      <p className="flex gap-2 text-muted">
        <ShieldCheck className="h-lh text-ok" />
        The sandbox works. Commands write only to their workspace, and reach only allowed hosts.
      </p>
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
