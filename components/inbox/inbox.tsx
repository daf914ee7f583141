"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ArrowRight, BellRing, CircleCheck, Compass } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Button, ButtonLink } from "@/components/ui/button";
import { List } from "@/components/ui/list";
import { PageHeader, Section } from "@/components/ui/page";
import { PagedQuery, Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { useUrlChoice } from "@/components/ui/use-url-state";
import type { InboxItem } from "@/lib/inbox/schema";
import { InboxRow } from "./inbox-row";
import { kinds } from "./kinds";

const scopes = [
  { value: "mine", label: "Mine" },
  { value: "everyone", label: "Everyone's" },
] as const;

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

function OthersOnly({ count, onShow }: { count: number; onShow: () => void }): ReactNode {
  return (
    <EmptyState
      icon={<CircleCheck />}
      title="Nothing needs you"
      action={<Button onClick={onShow}>See everyone's</Button>}
    >
      {count === 1 ? "One decision waits" : `${count} decisions wait`} for someone else.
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
  const [scope, setScope] = useUrlChoice("scope", ["mine", "everyone"]);
  const inbox = useInfiniteQuery(api.inbox.list.infiniteOptions(paged({ scope })));
  const isClear = inbox.data?.pages[0]?.total === 0;
  const everyones = useQuery(api.inbox.list.queryOptions({ input: { limit: 1 }, enabled: isClear }));
  const empty = (
    <Query of={everyones}>
      {({ total }) =>
        scope === "mine" && total > 0 ? <OthersOnly count={total} onShow={() => setScope("everyone")} /> : <Empty />
      }
    </Query>
  );
  return (
    <>
      <PageHeader
        title="Inbox"
        description={`All that needs ${scope === "mine" ? "you" : "anyone"}, most urgent first.`}
        actions={
          <>
            <Segmented label="Whose" options={scopes} value={scope} onChange={setScope} />
            <ButtonLink href="/phone">
              <BellRing />
              Notifications
            </ButtonLink>
          </>
        }
      />
      <PagedQuery of={inbox} empty={empty}>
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
    </>
  );
}
