"use client";

import type { ReactNode } from "react";
import { DiffViewer } from "@/components/diffs/diff-viewer";
import { visibleName } from "@/components/diffs/visible-text";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { Tabs } from "@/components/ui/tabs";
import { plural } from "@/lib/base/text";
import { nameOfConflict } from "./names";
import { type Clash, useConflict } from "./use-conflict";
import { WayTaken } from "./way-taken";
import { WaysForward } from "./ways-forward";

const NAMED_PATHS = 5;

function Heading({ conflict, proposal, branch }: Clash): ReactNode {
  return (
    <PageHeader
      back={{ href: `/branches?project=${conflict.project_id}`, label: "Branches" }}
      title={nameOfConflict(conflict.kind, proposal.target_branch)}
      badges={
        <div className="flex gap-1.5">
          <Status of="conflict" value={conflict.status} />
          {conflict.scripted && <ScriptedBadge />}
        </div>
      }
      description={
        <>
          <Link href={`/reviews/${proposal.id}`} className="link">
            {conflict.title}
          </Link>{" "}
          met newer work on {branch} of {conflict.project_id} <RelativeTime at={conflict.created_at} />.
        </>
      }
    />
  );
}

function Paths({ paths }: { paths: string[] }): ReactNode {
  if (paths.length === 0) {
    return "They disagree about where a folder has moved.";
  }
  return (
    <>
      They conflict in{" "}
      {paths.slice(0, NAMED_PATHS).map((path, index) => (
        <span key={path}>
          {index > 0 && ", "}
          <code className="wrap-anywhere text-fg text-xs">{visibleName(path)}</code>
        </span>
      ))}
      {paths.length > NAMED_PATHS && ` and ${plural(paths.length - NAMED_PATHS, "other file")}`}. All else merges.
    </>
  );
}

function Sides({ conflict }: Clash): ReactNode {
  const { project_id, base_commit, paths } = conflict;
  const diffTo = (commit: string): ReactNode => (
    <DiffViewer projectId={project_id} from={base_commit} to={commit} first={paths} />
  );
  return (
    <Section title="What each side changed" description={<Paths paths={paths} />}>
      <Tabs
        label="Side"
        param="side"
        tabs={[
          { value: "proposal", label: "The proposal", content: diffTo(conflict.proposal_commit) },
          { value: "branch", label: "The branch", content: diffTo(conflict.branch_commit) },
        ]}
      />
    </Section>
  );
}

export function ConflictPage({ id }: { id: string }): ReactNode {
  return (
    <Page width="full">
      <Query of={useConflict(id)}>
        {(clash) => (
          <>
            <Heading {...clash} />
            <div className="mb-10">
              {clash.conflict.status === "open" ? <WaysForward {...clash} /> : <WayTaken {...clash} />}
            </div>
            <Sides {...clash} />
          </>
        )}
      </Query>
    </Page>
  );
}
