"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { BellRing, Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { ActButton } from "@/components/goals/act-button";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { DeviceView } from "@/lib/inbox/notifications/schema";
import { TestButton } from "./test-button";
import { readThisDevice, turnOn } from "./this-device";

function DeviceRow({
  device: { id, name, error, created_at },
  isThis,
}: {
  device: DeviceView;
  isThis: boolean;
}): ReactNode {
  const added = (
    <>
      Added <RelativeTime at={created_at} />
    </>
  );
  return (
    <Row
      leading={<Smartphone />}
      title={name}
      badges={isThis && <Badge>This device</Badge>}
      detail={error ? <span className="text-danger">{error}</span> : added}
      actions={
        <>
          <TestButton to={name} send={() => client.devices.test({ id })} />
          <ActButton
            variant="ghost"
            size="sm"
            aria-label={`Turn off ${name}`}
            act={() => client.devices.remove({ id })}
          >
            Turn off
          </ActButton>
        </>
      }
    />
  );
}

export function Devices(): ReactNode {
  const devices = useQuery(api.devices.list.queryOptions({ input: {} }));
  const here = useQuery({ queryKey: ["this-device"], queryFn: readThisDevice });
  const subscribe = useMutation({ mutationFn: turnOn, meta: { inline: true } });
  const isThis = ({ fingerprint }: DeviceView): boolean => fingerprint === here.data?.fingerprint;
  const obstacle = here.data?.obstacle ?? here.error?.message;
  const canTurnOn = here.data && !obstacle && devices.data && !devices.data.items.some(isThis);
  return (
    <Section
      title="Notifications"
      description="Each item of your inbox notifies once. A burst comes as one message, and a countdown at once."
      actions={
        canTurnOn && (
          <Button variant="primary" pending={subscribe.isPending} onClick={() => subscribe.mutate()}>
            <BellRing />
            Turn on for this device
          </Button>
        )
      }
    >
      {obstacle && <Callout>{obstacle}</Callout>}
      {subscribe.error && !obstacle && (
        <Callout tone="danger" title="Notifications could not be turned on">
          {subscribe.error.message}
        </Callout>
      )}
      <Query of={devices}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="text-muted">No device notifies you yet.</p>
          ) : (
            <List label="Devices">
              {items.map((device) => (
                <DeviceRow key={device.id} device={device} isThis={isThis(device)} />
              ))}
            </List>
          )
        }
      </Query>
    </Section>
  );
}
