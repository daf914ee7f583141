"use client";

import { useQuery } from "@tanstack/react-query";
import { Cpu, Server } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Outputs } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { plural } from "@/lib/base/text";

type Standing = Outputs["workers"]["list"];
type Worker = Standing["items"][number];

/** A heartbeat is no event, so nothing else would refresh this. */
const POLL_MS = 3000;

const roles: Record<Worker["role"], [label: string, duty: string]> = {
  keeper: ["Keeper", "Answers requests, holds the git store and lands work."],
  web: ["Web", "Answers requests, and takes over if the keeper stops."],
  worker: ["Worker", "Executes runs."],
};

function WorkerRow({ worker }: { worker: Worker }): ReactNode {
  const [label, duty] = roles[worker.role];
  return (
    <Row
      leading={worker.role === "worker" ? <Cpu /> : <Server />}
      title={<span className="font-mono">{`${worker.host}, process ${worker.pid}`}</span>}
      badges={<Badge>{label}</Badge>}
      detail={duty}
      meta={
        <>
          {worker.max_runs > 0 && <span>{`${worker.active_runs} of ${plural(worker.max_runs, "run")}`}</span>}
          <span>
            Seen <RelativeTime at={worker.seen_at} />
          </span>
        </>
      }
    />
  );
}

function describeQueue({ queued_runs, jobs, database }: Standing): string {
  const where =
    database === "sqlite" ? "The data is in SQLite. Workers need PostgreSQL." : "The data is in PostgreSQL.";
  const depth = `${plural(jobs.due, "job")} due or under way, ${jobs.scheduled} scheduled, ${jobs.failed} failed`;
  return `${plural(queued_runs, "run")} queued; ${depth}. ${where}`;
}

export function Workers(): ReactNode {
  const workers = useQuery(api.workers.list.queryOptions({ refetchInterval: POLL_MS }));
  return (
    <Section title="Workers" description={workers.data && describeQueue(workers.data)}>
      <Query of={workers}>
        {({ items }) => (
          <List label="Workers">
            {items.map((worker) => (
              <WorkerRow key={worker.id} worker={worker} />
            ))}
          </List>
        )}
      </Query>
    </Section>
  );
}
