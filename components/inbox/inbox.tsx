"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ArrowRight, CircleCheck, Compass } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { ButtonLink } from "@/components/ui/button";
import { List } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { PagedQuery, Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { InboxItem } from "@/lib/inbox/schema";
import { InboxRow } from "./inbox-row";
import { kinds } from "./kinds";

function NotSetUp(): ReactNode {
  const guide = (
    <ButtonLink href="/welcome" variant="primary">
      Open the set-up guide
      <ArrowRight />
    </ButtonLink>
  );
  return (
    <EmptyState icon={<Compass />} title="Reins is not set up yet" action={guide}>
      Connect a model and add a repository, or load the sample to see a goal through with no key.
    </EmptyState>
  );
}

function AllClear(): ReactNode {
  const onward = (
    <>
      <ButtonLink href="/goals/new" permission="goals.write">
        Write a goal
      </ButtonLink>
      <ButtonLink href="/goals" variant="ghost">
        See all goals
      </ButtonLink>
    </>
  );
  return (
    <EmptyState icon={<CircleCheck />} title="Nothing needs you" action={onward}>
      Reviews, questions and blocked work appear here as they come up.
    </EmptyState>
  );
}

function Empty(): ReactNode {
  const agents = useQuery(api.agents.list.queryOptions({ input: { limit: 1 } }));
  const goals = useQuery(api.goals.list.queryOptions({ input: { limit: 1 } }));
  const begun = Boolean(goals.data?.items.length);
  return <Query of={agents}>{({ items }) => (items.length > 0 || begun ? <AllClear /> : <NotSetUp />)}</Query>;
}

function Group({ title, description, items }: { title: string; description?: string; items: InboxItem[] }): ReactNode {
  if (items.length === 0) {
    return null;
  }
  return (
    <Section title={title} description={description}>
      <List label={title}>
        {items.map((item) => (
          <InboxRow key={item.id} item={item} />
        ))}
      </List>
    </Section>
  );
}

export function Inbox(): ReactNode {
  const inbox = useInfiniteQuery(api.inbox.list.infiniteOptions(paged({})));
  return (
    <PagedQuery of={inbox} empty={<Empty />}>
      {(items) => (
        <>
          <Group title="Decisions" items={items.filter(({ kind }) => !kinds[kind].blocked)} />
          <Group
            title="Blocked Explorations"
            description="Work that cannot go on by itself. Its files and feedback are kept."
            items={items.filter(({ kind }) => kinds[kind].blocked)}
          />
        </>
      )}
    </PagedQuery>
  );
}
