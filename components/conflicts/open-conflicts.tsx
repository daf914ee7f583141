"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { GitMergeConflict } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { PagedQuery } from "@/components/ui/query";
import { plural } from "@/lib/base/text";
import { nameOfConflict } from "./names";

export function OpenConflicts({ projectId, targetBranch }: { projectId: string; targetBranch: string }): ReactNode {
  const filter = { project_id: projectId, status: "open" as const };
  const conflicts = useInfiniteQuery(api.conflicts.list.infiniteOptions(paged(filter)));
  const description =
    conflicts.data?.pages[0]?.items.length === 0
      ? "None. A proposal that no longer merges shows here."
      : "Each waits for a person to choose a way forward.";
  return (
    <Section title="Open conflicts" description={description}>
      <PagedQuery of={conflicts} empty={null}>
        {(items) => (
          <List label="Open conflicts">
            {items.map((conflict) => (
              <Row
                key={conflict.id}
                href={`/conflicts/${conflict.id}`}
                leading={<GitMergeConflict className="text-attention" />}
                title={conflict.title}
                detail={`${nameOfConflict(conflict.kind, targetBranch)} · ${plural(conflict.paths.length, "file")}`}
                meta={<RelativeTime at={conflict.created_at} />}
              />
            ))}
          </List>
        )}
      </PagedQuery>
    </Section>
  );
}
