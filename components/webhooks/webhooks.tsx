"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useRefusal } from "@/components/api/actor";
import { api, client } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { WebhookView } from "@/lib/webhooks/schema";
import { Deliveries, LatestDelivery } from "./deliveries";
import { EditWebhookForm, NewWebhookForm } from "./webhook-forms";

function WebhookRow({ webhook }: { webhook: WebhookView }): ReactNode {
  const { id, url, events } = webhook;
  return (
    <Row
      leading={<Webhook />}
      title={id}
      badges={<LatestDelivery id={id} />}
      detail={
        <>
          <div className="wrap-anywhere font-mono text-xs leading-5">{url}</div>
          {events?.join(", ") ?? "All events"}
        </>
      }
      actions={
        <>
          <Dialog
            wide
            title={`Deliveries to ${id}`}
            trigger={
              <Button size="sm" aria-label={`Deliveries to ${id}`}>
                Deliveries
              </Button>
            }
          >
            <Deliveries id={id} />
          </Dialog>
          <FormDialog
            title={`Edit ${id}`}
            description="Its signing secret stays the same."
            trigger={
              <Button variant="ghost" size="sm" aria-label={`Edit ${id}`}>
                Edit
              </Button>
            }
          >
            {(close) => <EditWebhookForm webhook={webhook} onDone={close} />}
          </FormDialog>
          <Confirm
            trigger={
              <Button variant="ghost" size="sm" aria-label={`Remove ${id}`}>
                Remove
              </Button>
            }
            title="Remove this webhook?"
            description="Its deliveries go with it, those that are still being tried too."
            action={`Remove ${id}`}
            danger
            onConfirm={() => client.webhooks.remove({ id })}
          />
        </>
      }
    />
  );
}

function WebhookList(): ReactNode {
  const webhooks = useInfiniteQuery(api.webhooks.list.infiniteOptions(paged({})));
  return (
    <PagedQuery
      of={webhooks}
      empty={
        <EmptyState icon={<Webhook />} title="No webhooks yet">
          Add one to tell another system when work lands or needs a person.
        </EmptyState>
      }
    >
      {(items) => (
        <List label="Webhooks">
          {items.map((webhook) => (
            <WebhookRow key={webhook.id} webhook={webhook} />
          ))}
        </List>
      )}
    </PagedQuery>
  );
}

export function Webhooks(): ReactNode {
  const refusal = useRefusal("instance.manage");
  return (
    <Section
      title="Webhooks"
      description="Each event is signed. One that is not received is tried again for twelve hours."
      actions={
        <Dialog
          title="New webhook"
          trigger={
            <Button permission="instance.manage">
              <Plus />
              New webhook
            </Button>
          }
        >
          <NewWebhookForm />
        </Dialog>
      }
    >
      {refusal ? <p className="text-muted">{refusal}</p> : <WebhookList />}
    </Section>
  );
}
