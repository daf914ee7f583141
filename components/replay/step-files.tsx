"use client";

import { FileCheck } from "lucide-react";
import type { ReactNode } from "react";
import { DiffViewer } from "@/components/diffs/diff-viewer";
import { EmptyState } from "@/components/ui/states";
import type { TrajectoryStep } from "@/lib/goals/exploration/replay-schema";
import { commitBefore } from "./describe-step";
import { FileBrowser } from "./file-browser";

export type FilesView = "base" | "step" | "files";

const unchanged = { base: "No file differs from the base yet", step: "This step changed no file" };

type StepFilesProps = { projectId: string; steps: TrajectoryStep[]; index: number; view: FilesView };

export function StepFiles({ projectId, steps, index, view }: StepFilesProps): ReactNode {
  const step = steps[index];
  const from = view === "step" ? commitBefore(steps, index) : step?.base_commit;
  if (!step?.commit || !from) {
    return null;
  }
  if (view === "files") {
    return <FileBrowser stepId={step.id} range={{ id: projectId, from, to: step.commit }} />;
  }
  if (from === step.commit) {
    return (
      <EmptyState icon={<FileCheck />} title={unchanged[view]}>
        The tall marks below are the steps that changed files.
        <span className="pointer-coarse:hidden"> Press [ or ] to jump between them.</span>
      </EmptyState>
    );
  }
  return <DiffViewer projectId={projectId} from={from} to={step.commit} />;
}
