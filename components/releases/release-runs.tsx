"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { titleOf } from "@/components/runs/describe-run";
import { OriginBadges } from "@/components/runs/verdict";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Cost, Duration, RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { List, Row } from "@/components/ui/list";
import { LogView } from "@/components/ui/log-view";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { statuses } from "@/components/ui/statuses";
import type { ReleaseRunView, ReleaseSummary } from "@/lib/releases/schema";
import { beforeTraffic } from "@/lib/releases/states";

type RunProps = { release: ReleaseSummary; run: ReleaseRunView };

function detailOf({ status, verification, accepted_by, error, waiting_on, simulation }: ReleaseRunView): string {
  if (accepted_by) {
    return `Accepted by ${accepted_by}`;
  }
  if (status === "succeeded" && verification) {
    return `${statuses.verification[verification].label}${simulation ? " in simulation" : ""}`;
  }
  return error ?? waiting_on ?? statuses.run[status].label;
}

/** Only a real run that was verified or accepted may look like a pass. */
function RunIcon({ run: { status, simulation, verification, accepted_by } }: { run: ReleaseRunView }): ReactNode {
  if (status !== "succeeded" || verification === null || accepted_by !== null) {
    return <Status of="run" value={status} as="icon" />;
  }
  return simulation ? (
    <Status of="origin" value="simulation" as="icon" />
  ) : (
    <Status of="verification" value={verification} as="icon" />
  );
}

function Accept({ release, run }: RunProps): ReactNode {
  return (
    <Confirm
      trigger={
        <Button size="sm" permission="releases.manage">
          Accept
        </Button>
      }
      title="Accept this run?"
      description="No check verified it. Your word that its work is good counts toward the release's gates."
      action={`Accept for ${release.name}`}
      onConfirm={() => client.releases.acceptRun({ id: release.id, run_id: run.id })}
    >
      <LogView label="Output" text={run.output ?? ""} from="start" />
      <Link href={`/runs/${run.id}`} className="link w-fit">
        Read its transcript{run.changed_files && " and its diff"}
      </Link>
    </Confirm>
  );
}

function RunRow({ release, run }: RunProps): ReactNode {
  const unjudged = run.status === "succeeded" && run.verification === "unverified" && run.accepted_by === null;
  const acceptable = unjudged && !run.simulation && beforeTraffic.includes(release.stage);
  return (
    <Row
      href={`/runs/${run.id}`}
      leading={<RunIcon run={run} />}
      title={titleOf(run)}
      detail={detailOf(run)}
      meta={
        <>
          <span className="flex gap-1.5 empty:hidden">
            <OriginBadges of={run} />
          </span>
          <Duration ms={run.duration_ms} />
          <Cost usd={run.cost_usd} />
          <RelativeTime at={run.created_at} />
        </>
      }
      actions={acceptable && <Accept release={release} run={run} />}
    />
  );
}

export function ReleaseRuns({ release }: { release: ReleaseSummary }): ReactNode {
  const runs = useInfiniteQuery(api.releases.runs.infiniteOptions(paged({ id: release.id, limit: 10 })));
  const empty = (
    <EmptyState icon={<FlaskConical />} title="No runs by hand">
      Simulations and candidate runs of {release.name} show here. Start them from the pipeline.
    </EmptyState>
  );
  return (
    <PagedQuery of={runs} empty={empty}>
      {(items) => (
        <List label="Simulations and candidate runs">
          {items.map((run) => (
            <RunRow key={run.id} release={release} run={run} />
          ))}
        </List>
      )}
    </PagedQuery>
  );
}
