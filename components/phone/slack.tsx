"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Hash } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useRefusal } from "@/components/api/actor";
import { api, client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { SettingsView } from "@/lib/inbox/notifications/schema";
import { TestButton } from "./test-button";

function Channel({ host, error }: NonNullable<SettingsView["slack"]>): ReactNode {
  return (
    <List label="Slack">
      <Row
        leading={<Hash />}
        title={host}
        detail={error && <span className="text-danger">{error}</span>}
        actions={
          <>
            <TestButton to="Slack" send={() => client.notifications.testSlack()} />
            <Confirm
              trigger={
                <Button variant="ghost" size="sm">
                  Disconnect
                </Button>
              }
              title="Disconnect Slack?"
              description="Reins forgets the webhook's URL."
              action="Disconnect Slack"
              danger
              onConfirm={() => client.notifications.update({ slack_url: null })}
            />
          </>
        }
      />
    </List>
  );
}

function SlackForm({ slack, allow_private_host }: SettingsView): ReactNode {
  const onSuccess = (): unknown => toast.success("Saved");
  const save = useMutation(api.notifications.update.mutationOptions({ meta: { inline: true }, gcTime: 0, onSuccess }));
  return (
    <Form onSubmit={(data) => save.mutate({ slack_url: textIn(data, "url"), allow_private_host: data.has("private") })}>
      {slack ? (
        <Channel {...slack} />
      ) : (
        <Field
          label="Incoming webhook"
          hint="Make one in a Slack app, under Incoming Webhooks. It is never shown again."
        >
          <Input name="url" type="url" mono placeholder="https://hooks.slack.com/services/…" />
        </Field>
      )}
      <Checkbox
        name="private"
        label="Allow private addresses"
        hint="For a chat server or a push service on your own network. Anyone who can sign in could then have Reins post to an address there."
        defaultChecked={allow_private_host}
      />
      <FormFooter of={save} variant="secondary">
        Save
      </FormFooter>
    </Form>
  );
}

export function Slack(): ReactNode {
  const refusal = useRefusal("instance.manage");
  const settings = useQuery(api.notifications.get.queryOptions({ enabled: !refusal }));
  return (
    <Section title="Slack" description="One channel hears of all that needs anyone.">
      {refusal ? (
        <p className="text-muted">{refusal}</p>
      ) : (
        <Query of={settings}>{(view) => <SlackForm {...view} />}</Query>
      )}
    </Section>
  );
}
