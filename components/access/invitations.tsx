"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Mail } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { InvitationView } from "@/lib/access/schema";
import { describeRoles } from "./role-choice";

function InvitationRow({ invitation }: { invitation: InvitationView }): ReactNode {
  const { id, email, status } = invitation;
  return (
    <Row
      leading={<Mail className="mx-1" />}
      title={email}
      badges={status === "expired" && <Badge>Expired</Badge>}
      detail={describeRoles(invitation.roles)}
      meta={
        status === "open" && (
          <span>
            Expires <RelativeTime at={invitation.expires_at} />
          </span>
        )
      }
      actions={
        <Confirm
          trigger={
            <Button variant="ghost" size="sm" aria-label={`Revoke the invitation of ${email}`}>
              Revoke
            </Button>
          }
          title="Revoke this invitation?"
          description={`Its link stops working, and ${email} can no longer join.`}
          action="Revoke the invitation"
          danger
          onConfirm={() => client.invitations.revoke({ id })}
        />
      }
    />
  );
}

export function Invitations(): ReactNode {
  const invitations = useInfiniteQuery(api.invitations.list.infiniteOptions(paged({})));
  return (
    <Section title="Invitations" description="For a new link, invite the same address again.">
      <PagedQuery
        of={invitations}
        empty={
          <EmptyState icon={<Mail />} title="Nobody is waiting to join">
            Invite a person, and send them the link.
          </EmptyState>
        }
      >
        {(items) => (
          <List label="Invitations">
            {items.map((invitation) => (
              <InvitationRow key={invitation.id} invitation={invitation} />
            ))}
          </List>
        )}
      </PagedQuery>
    </Section>
  );
}
