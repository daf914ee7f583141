"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, client } from "@/components/api/client";
import { Input } from "@/components/ui/field";
import { UrlSelect } from "@/components/ui/url-select";
import { useUrlState } from "@/components/ui/use-url-state";
import { readPages } from "@/lib/base/read-pages";
import { kindLabels, viaLabels } from "./labels";

const everyone = {
  queryKey: [...api.people.list.key(), "ever"],
  async queryFn() {
    const people = [false, true].map((removed) => readPages((page) => client.people.list({ ...page, removed })));
    return (await Promise.all(people)).flat();
  },
};

function Day({ param, label }: { param: string; label: string }): ReactNode {
  const [value, setValue] = useUrlState(param);
  // The address follows a moment late, which would undo a date as it is typed.
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === value) {
    setTyped(null);
  }
  function change(day: string): void {
    setTyped(day);
    setValue(day);
  }
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control.
    <label className="flex min-w-0 basis-36 gap-x-2 text-muted max-md:grow max-md:flex-col md:basis-auto md:items-center">
      {label}
      <Input type="date" value={typed ?? value} onChange={(event) => change(event.target.value)} className="md:w-36" />
    </label>
  );
}

/** It offers the newest goals. A row's own button filters by any other. */
function GoalSelect(): ReactNode {
  const [id] = useUrlState("goal_id");
  const newest = useQuery(api.goals.list.queryOptions({ input: {} })).data?.items ?? [];
  const isOlder = id !== "" && !newest.some((goal) => goal.id === id);
  const older = useQuery(api.audit.list.queryOptions({ input: { goal_id: id, limit: 1 }, enabled: isOlder })).data;
  const chosen = isOlder ? older?.items[0]?.goal : null;
  const goals = chosen ? [chosen, ...newest] : newest;
  return <UrlSelect param="goal_id" label="Goal" any="Goal" options={goals.map((goal) => [goal.id, goal.title])} />;
}

export function FilterBar(): ReactNode {
  const people = useQuery(everyone).data ?? [];
  return (
    <search className="flex flex-wrap items-center gap-2 max-md:*:basis-36!">
      <UrlSelect param="actor_id" label="Person" any="Person" options={people.map(({ id, name }) => [id, name])} />
      <UrlSelect param="via" label="Interface" any="Interface" options={Object.entries(viaLabels)} />
      <UrlSelect param="kind" label="Kind of action" any="Action" options={Object.entries(kindLabels)} />
      <GoalSelect />
      <Day param="from" label="From" />
      <Day param="to" label="To" />
    </search>
  );
}
