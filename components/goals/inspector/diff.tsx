"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { LARGE_DIFF_LINES, whyFolded } from "@/components/diffs/describe-file";
import { FileCard, type Showing } from "@/components/diffs/file-card";
import { LineCounts } from "@/components/diffs/file-marks";
import { visibleName } from "@/components/diffs/visible-text";
import { Link } from "@/components/ui/link";
import { Query } from "@/components/ui/query";
import { plural } from "@/lib/base/text";
import type { CommitRange } from "@/lib/proposals/diffs/schema";
import type { ChangedFile } from "@/lib/proposals/schema";
import { type Inspected, useProposal } from "./inspected";
import { Nothing } from "./part";

const LISTED_FILES = 30;
const OPEN_FILES = 3;

/** A long diff draws only the lines near the window, and cannot follow a box that scrolls, so none is opened here. */
function File({ range, file, open }: { range: CommitRange; file: ChangedFile; open: boolean }): ReactNode {
  const [showing, setShowing] = useState<Showing>(open && whyFolded(file) === null ? "changes" : "folded");
  if (file.additions + file.deletions > LARGE_DIFF_LINES / 2) {
    return (
      <p className="wrap-anywhere rounded-lg border bg-subtle px-3 py-2 text-muted text-xs">
        <code className="text-fg">{visibleName(file.path)}</code> <LineCounts {...file} /> Too long to read here.
      </p>
    );
  }
  return (
    <div className="[&_button[aria-pressed]]:hidden">
      <FileCard {...{ range, file, showing }} layout="unified" onShow={setShowing} review={undefined} />
    </div>
  );
}

function Files({ range, href }: { range: CommitRange; href: string }): ReactNode {
  const changes = useQuery(api.projects.changes.queryOptions({ input: range, meta: { immutable: true } }));
  return (
    <Query of={changes}>
      {({ files }) => (
        <div className="space-y-3">
          <p className="flex justify-between gap-3">
            {files.length > LISTED_FILES && `The first ${LISTED_FILES} of `}
            {plural(files.length, "file")}
            <Link href={href} className="link">
              Open at full width
            </Link>
          </p>
          {files.slice(0, LISTED_FILES).map((file, index) => (
            <File key={file.path} range={range} file={file} open={index < OPEN_FILES} />
          ))}
        </div>
      )}
    </Query>
  );
}

function Proposed({ node }: Inspected): ReactNode {
  return (
    <Query of={useProposal(node)}>
      {({ id, project_id, base_commit, commit }) => (
        <Files range={{ id: project_id, from: base_commit, to: commit }} href={`/reviews/${id}`} />
      )}
    </Query>
  );
}

/** What a run has changed as of its newest checkpoint. */
function SoFar({ runId, projectId }: { runId: string | undefined; projectId: string }): ReactNode {
  const run = useQuery(api.runs.get.queryOptions({ input: runId ? { id: runId } : skipToken }));
  const unchanged = <Nothing>No file has changed.</Nothing>;
  return runId === undefined ? (
    unchanged
  ) : (
    <Query of={run}>
      {({ base_commit: from, head_commit: to }) =>
        from && to && from !== to ? (
          <Files range={{ id: projectId, from, to }} href={`/runs/${runId}/replay`} />
        ) : (
          unchanged
        )
      }
    </Query>
  );
}

export function Diff({ goal, node }: Inspected): ReactNode {
  const { status, kind, proposal_id, run_ids } = node.unit;
  if (goal.project_id === null) {
    return <Nothing>This goal has no project, so its work is text.</Nothing>;
  }
  const isAtWork = kind === "task" && (status === "running" || status === "paused");
  if ("proposal" in node || (proposal_id !== null && !isAtWork)) {
    return <Proposed goal={goal} node={node} />;
  }
  return <SoFar runId={run_ids.at(-1)} projectId={goal.project_id} />;
}
