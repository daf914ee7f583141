"use client";

import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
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

const looks: Record<DeliveryView["status"], [Tone, string]> = {
  pending: ["active", "Pending"],
  delivered: ["ok", "Delivered"],
  failed: ["danger", "Failed"],
};

function DeliveryRow({ delivery }: { delivery: DeliveryView }): ReactNode {
  const { id, type, status, attempts, result, created_at } = delivery;
  const retry = useMutation(api.webhooks.redeliver.mutationOptions());
  const [tone, label] = looks[status];
  return (
    <Row
      title={<span className="font-mono">{type}</span>}
      badges={<Badge tone={tone}>{label}</Badge>}
      detail={result && `${plural(attempts, "attempt")}. ${result}`}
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
