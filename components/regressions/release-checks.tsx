"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { ReleaseChecksView } from "@/lib/releases/regressions/schema";
import { shortfallOf, Verdict } from "./evidence";

function summaryOf({ total, passing, failing, pending }: ReleaseChecksView): string {
  if (total === 0) {
    return "This agent has no accepted check. Each one that you accept is replayed here, and gates the release.";
  }
  const rest = [failing > 0 && `${failing} failing`, pending > 0 && `${pending} not judged yet`];
  return `${[`${passing} of ${total} passing`, ...rest].filter(Boolean).join(", ")}.`;
}

export function ReleaseChecks({ agentId, releaseId }: { agentId: string; releaseId: string }): ReactNode {
  const input = { id: releaseId };
  const standing = useQuery(api.regressionChecks.ofRelease.queryOptions({ input }));
  const replay = useMutation(api.regressionChecks.replay.mutationOptions());
  const due = standing.data?.checks.filter(({ replay }) => !replay || (replay.verdict ?? "pass") !== "pass") ?? [];
  const actions = (
    <>
      <ButtonLink href={`/regression-checks?agent=${agentId}`}>All checks</ButtonLink>
      {due.length > 0 && (
        <Button permission="regressions.run" pending={replay.isPending} onClick={() => replay.mutate(input)}>
          <RotateCw />
          {due.some((check) => check.replay) ? "Replay again" : "Replay"}
        </Button>
      )}
    </>
  );
  return (
    <Section title="Regression checks" description={standing.data && summaryOf(standing.data)} actions={actions}>
      <Query of={standing}>
        {({ checks }) =>
          checks.length > 0 && (
            <List label="Regression checks">
              {checks.map(({ id, title, replay }) => (
                <Row
                  key={id}
                  href={`/regression-checks/${id}${replay ? `?replay=${replay.id}` : ""}`}
                  title={title}
                  detail={replay && shortfallOf(replay)}
                  meta={<Verdict evidence={replay} />}
                />
              ))}
            </List>
          )
        }
      </Query>
    </Section>
  );
}
