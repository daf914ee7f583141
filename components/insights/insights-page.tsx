"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { useUrlChoice, useUrlState } from "@/components/ui/use-url-state";
import { grouping, type Insights } from "@/lib/insights/schema";
import { VIEWS } from "./figure";
import { groupingLabels, Report } from "./report";

const PERIODS = [
  { value: "7", label: "7 days" },
  { value: "30", label: "30 days" },
  { value: "90", label: "90 days" },
  { value: "365", label: "Year" },
];

const viewLabels = { charts: "Charts", tables: "Tables" };

function isBlank({ groups, days, caps }: Insights): boolean {
  return groups.length + caps.length === 0 && days.every((day) => day.spent_usd === 0);
}

export function InsightsPage(): ReactNode {
  const [days, setDays] = useUrlState("days", "30");
  const [by, setBy] = useUrlChoice("by", ["agent", "revision", "model"]);
  const [view, setView] = useUrlChoice("view", VIEWS);
  const input = { days: Number(days), by };
  const insights = useQuery(api.insights.get.queryOptions({ input, placeholderData: keepPreviousData }));
  const groupings = grouping.options.map((value) => ({ value, label: groupingLabels[value] }));
  const views = VIEWS.map((value) => ({ value, label: viewLabels[value] }));
  const blank = (
    <EmptyState
      icon={<ChartColumn />}
      title="No work in this period"
      action={<ButtonLink href="/goals">Go to goals</ButtonLink>}
    >
      Start a goal, or choose a longer period.
    </EmptyState>
  );
  return (
    <Page width="wide">
      <PageHeader title="Insights" description="How well the agents do, what they cost, and where work waits." />
      <div className="mb-8 flex flex-wrap gap-2 max-md:*:grow">
        <Segmented label="Period" options={PERIODS} value={days} onChange={setDays} />
        <Segmented label="Group by" options={groupings} value={by} onChange={setBy} />
        <Segmented label="View" options={views} value={view} onChange={setView} className="md:ml-auto" />
      </div>
      <Query of={insights}>{(data) => (isBlank(data) ? blank : <Report insights={data} />)}</Query>
    </Page>
  );
}
