"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { List } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { readPages } from "@/lib/base/read-pages";
import { ChangeRow } from "./change-list";

/** Shows nothing for a run that prepared no change. */
export function RunChanges({ runId }: { runId: string }): ReactNode {
  const { data: changes = [] } = useQuery({
    queryKey: [...api.changes.list.key(), "run", runId],
    queryFn: () => readPages((page) => client.changes.list({ ...page, run_id: runId })),
  });
  if (changes.length === 0) {
    return null;
  }
  return (
    <Section
      title="Outside changes"
      description="The run only prepared these. Open one for the receipts of what a person then had written."
    >
      <List label="Outside changes">
        {changes.map((change) => (
          <ChangeRow key={change.id} change={change} />
        ))}
      </List>
    </Section>
  );
}
