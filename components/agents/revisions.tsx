"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { GitCommitVertical } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Outputs } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { ServingBadge } from "@/components/releases/serving";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CopyButton, CopyId } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/figures";
import { FormActions } from "@/components/ui/form";
import { List, Row } from "@/components/ui/list";
import { LogView } from "@/components/ui/log-view";
import { PagedQuery } from "@/components/ui/query";
import type { RevisionView } from "@/lib/agents/schema";
import { shortHash } from "@/lib/base/hashes";
import type { Reliability } from "@/lib/proofs/schema";
import type { ReleaseSummary } from "@/lib/releases/schema";
import { ReliabilityFigure } from "./reliability";

type RevisionRowProps = {
  saved: RevisionView;
  current: boolean;
  serving: ReleaseSummary | null | undefined;
  reliability: Reliability | undefined;
  onEdit: (yaml: string) => void;
};

function RevisionRow({ saved, current, serving, reliability, onEdit }: RevisionRowProps): ReactNode {
  const { revision, yaml, author, created_at } = saved;
  const short = shortHash(revision);
  const view = (
    <Dialog
      wide
      title={`Revision ${short}`}
      description={<CopyId value={revision} />}
      trigger={
        <Button variant="ghost" size="sm" aria-label={`YAML of ${short}`}>
          YAML
        </Button>
      }
    >
      <div className="space-y-3">
        <LogView label="YAML" text={yaml} from="start" />
        <FormActions>
          <CopyButton value={yaml} />
          <Button permission="agents.write" onClick={() => onEdit(yaml)}>
            Edit from this revision
          </Button>
        </FormActions>
      </div>
    </Dialog>
  );
  return (
    <Row
      leading={<GitCommitVertical />}
      title={<code>{short}</code>}
      badges={current && <Badge tone="active">Current</Badge>}
      detail={<ReliabilityFigure reliability={reliability} />}
      meta={
        <>
          {serving && <ServingBadge release={serving} />}
          <span>
            {author} · <RelativeTime at={created_at} />
          </span>
        </>
      }
      actions={view}
    />
  );
}

type RevisionsProps = { agent: Outputs["agents"]["get"]; onEdit: (yaml: string) => void };

export function Revisions({ agent, onEdit }: RevisionsProps): ReactNode {
  const revisions = useInfiniteQuery(api.agents.revisions.infiniteOptions(paged({ id: agent.id })));
  return (
    <PagedQuery of={revisions} empty={null}>
      {(items) => (
        <List label="Revisions">
          {items.map((saved) => (
            <RevisionRow
              key={saved.revision}
              saved={saved}
              current={saved.revision === agent.revision}
              serving={[agent.stable, agent.canary].find((release) => release?.revision === saved.revision)}
              reliability={agent.reliability_by_revision[saved.revision]}
              onEdit={onEdit}
            />
          ))}
        </List>
      )}
    </PagedQuery>
  );
}
