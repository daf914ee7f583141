"use client";

import { useQuery } from "@tanstack/react-query";
import { Cpu, Server } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Outputs } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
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

const databases: Record<Standing["database"], string> = {
  sqlite: "SQLite, which one process serves. More workers need PostgreSQL.",
  postgresql: "PostgreSQL",
};

export function Workers(): ReactNode {
  const workers = useQuery(api.workers.list.queryOptions({ refetchInterval: POLL_MS }));
  return (
    <Section title="Workers" description="The processes that serve this instance, and the work that waits for them.">
      <Query of={workers}>
        {({ items, queued_runs, jobs, database }) => (
          <div className="space-y-5">
            {items.every(({ max_runs }) => max_runs === 0) && (
              <Callout tone="attention" title="Nothing executes runs">
                They stay queued until you start <code>reins worker</code>, or give the keeper a REINS_MAX_RUNS above 0.
              </Callout>
            )}
            <List label="Workers">
              {items.map((worker) => (
                <WorkerRow key={worker.id} worker={worker} />
              ))}
            </List>
            <Facts>
              <Fact label="Queued runs">{queued_runs}</Fact>
              <Fact label="Jobs">{`${jobs.due} due or under way, ${jobs.scheduled} scheduled, ${jobs.failed} failed`}</Fact>
              <Fact label="Database">{databases[database]}</Fact>
            </Facts>
          </div>
        )}
      </Query>
    </Section>
  );
}
