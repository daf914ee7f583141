"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useCallback } from "react";
import { api } from "@/components/api/client";
import { Query } from "@/components/ui/query";
import type { ChangedFile } from "@/lib/proposals/schema";
import { Changes } from "./changes";
import { useJump } from "./use-jump";

type DiffViewerProps = {
  projectId: string;
  from: string;
  to: string /** Paths to show before the rest. */;
  first?: string[];
};

/** All that differs between two of a project's commits, to read only. */
export function DiffViewer({ projectId, from, to, first }: DiffViewerProps): ReactNode {
  const range = { id: projectId, from, to };
  const select = useCallback(
    ({ files }: { files: ChangedFile[] }) => {
      const leading = new Set(first);
      return files.toSorted((a, b) => Number(leading.has(b.path)) - Number(leading.has(a.path)));
    },
    [first],
  );
  const changes = useQuery(api.projects.changes.queryOptions({ input: range, select, meta: { immutable: true } }));
  const jump = useJump();
  return <Query of={changes}>{(files) => <Changes key={from + to} range={range} files={files} jump={jump} />}</Query>;
}
