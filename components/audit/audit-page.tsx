"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Download, Lock, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { useRefusal } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { DownloadLink } from "@/components/ui/button";
import { List } from "@/components/ui/list";
import { Page, PageHeader } from "@/components/ui/page";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { AuditFilter } from "@/lib/insights/audit/schema";
import { EntryRow } from "./entry-row";
import { FilterBar } from "./filter-bar";
import { useAuditFilter } from "./use-audit-filter";

const formats = { csv: "CSV", jsonl: "JSON Lines" };

function Exports({ filter }: { filter: AuditFilter }): ReactNode {
  const stated = Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return Object.entries(formats).map(([format, label]) => (
    <DownloadLink key={format} href={`/api/v1/audit/export?${new URLSearchParams([["format", format], ...stated])}`}>
      <Download />
      Export {label}
    </DownloadLink>
  ));
}

function Entries({ filter }: { filter: AuditFilter }): ReactNode {
  const entries = useInfiniteQuery(api.audit.list.infiniteOptions(paged(filter)));
  const empty = (
    <EmptyState icon={<ScrollText />} title="No action matches">
      Take a filter off, or widen the dates.
    </EmptyState>
  );
  return (
    <div className="space-y-5">
      <FilterBar />
      <PagedQuery of={entries} empty={empty}>
        {(items) => (
          <List label="Actions">
            {items.map((entry) => (
              <EntryRow key={entry.id} entry={entry} />
            ))}
          </List>
        )}
      </PagedQuery>
    </div>
  );
}

export function AuditPage(): ReactNode {
  const filter = useAuditFilter();
  const refusal = useRefusal("audit.read");
  return (
    <Page width="wide">
      <PageHeader
        title="Audit"
        description="Who did what, when and from which interface."
        actions={!refusal && <Exports filter={filter} />}
      />
      {refusal ? (
        <EmptyState icon={<Lock />} title="You cannot read the audit">
          {refusal} Ask an admin.
        </EmptyState>
      ) : (
        <Entries filter={filter} />
      )}
    </Page>
  );
}
