"use client";

import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { Tone } from "@/components/ui/tone";
import { plural } from "@/lib/base/text";
import type { DeliveryView } from "@/lib/webhooks/schema";

/** An attempt is no event, since events are what it delivers. */
const POLL_MS = 2000;
const LATEST_POLL_MS = 10_000;

const looks: Record<DeliveryView["status"] | "retrying", [Tone, string]> = {
  pending: ["active", "Pending"],
  retrying: ["danger", "Retrying"],
  delivered: ["ok", "Delivered"],
  failed: ["danger", "Failed"],
};

function DeliveryBadge({ delivery: { status, attempts } }: { delivery: DeliveryView }): ReactNode {
  const [tone, label] = looks[status === "pending" && attempts > 0 ? "retrying" : status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function LatestDelivery({ id }: { id: string }): ReactNode {
  const latest = useQuery(
    api.webhooks.deliveries.queryOptions({ input: { id, limit: 1 }, refetchInterval: LATEST_POLL_MS }),
  ).data?.items[0];
  return latest && <DeliveryBadge delivery={latest} />;
}

function describeAttempts({ attempts, result, next_attempt_at }: DeliveryView): string | null {
  const time = next_attempt_at && new Date(next_attempt_at).toLocaleTimeString([], { timeStyle: "short" });
  return attempts > 0 ? `${plural(attempts, "attempt")}. ${result}${time ? ` The next is at ${time}.` : ""}` : null;
}

function DeliveryRow({ delivery }: { delivery: DeliveryView }): ReactNode {
  const { id, type, created_at } = delivery;
  const retry = useMutation(api.webhooks.redeliver.mutationOptions());
  return (
    <Row
      title={<span className="font-mono">{type}</span>}
      badges={<DeliveryBadge delivery={delivery} />}
      detail={describeAttempts(delivery)}
      meta={<RelativeTime at={created_at} />}
      actions={
        <Button variant="ghost" size="sm" pending={retry.isPending} onClick={() => retry.mutate({ id })}>
          Send again
        </Button>
      }
    />
  );
}

export function Deliveries({ id }: { id: string }): ReactNode {
  const deliveries = useInfiniteQuery(
    api.webhooks.deliveries.infiniteOptions({ ...paged({ id }), refetchInterval: POLL_MS }),
  );
  const ping = useMutation(api.webhooks.ping.mutationOptions());
  return (
    <div className="space-y-4">
      <Button pending={ping.isPending} onClick={() => ping.mutate({ id })}>
        <Send />
        Send a test event
      </Button>
      <PagedQuery
        of={deliveries}
        empty={
          <EmptyState icon={<Send />} title="Nothing sent yet">
            Send a test event to see that the receiver answers.
          </EmptyState>
        }
      >
        {(items) => (
          <List label="Deliveries">
            {items.map((delivery) => (
              <DeliveryRow key={delivery.id} delivery={delivery} />
            ))}
          </List>
        )}
      </PagedQuery>
    </div>
  );
}
