"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Query } from "@/components/ui/query";
import { Changes } from "./changes";
import { useJump } from "./use-jump";

type DiffViewerProps = { projectId: string; from: string; to: string };

/** All that differs between two of a project's commits, to read only. */
export function DiffViewer({ projectId, from, to }: DiffViewerProps): ReactNode {
  const range = { id: projectId, from, to };
  const changes = useQuery(api.projects.changes.queryOptions({ input: range, meta: { immutable: true } }));
  const jump = useJump();
  return (
    <Query of={changes}>{({ files }) => <Changes key={from + to} range={range} files={files} jump={jump} />}</Query>
  );
}
