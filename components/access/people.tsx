"use client";

import { useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { useActor, useRefusal } from "@/components/api/actor";
import { allPeople } from "@/components/api/lists";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { PersonView } from "@/lib/access/schema";
import { Avatar } from "./avatar";
import { Invitations } from "./invitations";
import { InviteForm } from "./invite-form";
import { PersonActions } from "./person-actions";
import { describeRoles } from "./role-choice";
import { describeWaysIn } from "./ways-in";

function PersonRow({ person }: { person: PersonView }): ReactNode {
  const isMe = useActor().id === person.id;
  return (
    <Row
      leading={<Avatar name={person.name} />}
      title={person.name}
      badges={isMe && <Badge>You</Badge>}
      detail={person.ways_in && `${person.email} · ${describeWaysIn(person.ways_in)}`}
      meta={describeRoles(person.roles)}
      actions={<PersonActions person={person} />}
    />
  );
}

export function People(): ReactNode {
  const people = useQuery(allPeople);
  const manages = !useRefusal("people.manage");
  const invite = (
    <Button permission="people.manage">
      <UserPlus />
      Invite
    </Button>
  );
  return (
    <>
      <Section
        title="People"
        description="Nobody gets in without an invitation. A person can hold several roles."
        actions={
          <Dialog title="Invite a person" trigger={invite}>
            <InviteForm />
          </Dialog>
        }
      >
        <Query of={people}>
          {(items) => (
            <List label="People">
              {items.map((person) => (
                <PersonRow key={person.id} person={person} />
              ))}
            </List>
          )}
        </Query>
      </Section>
      {manages && <Invitations />}
    </>
  );
}
