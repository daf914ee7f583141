"use client";

import { lazy, type ReactNode, Suspense, useMemo } from "react";
import { useLayout } from "@/components/diffs/use-layout";
import { Loading } from "@/components/ui/states";
import { USUAL_CONTEXT, WHOLE_FILE } from "@/lib/proposals/diffs/schema";
import { textPatch } from "./text-patch";

const PatchView = lazy(() => import("@/components/diffs/patch-view"));

function ignore(): void {}

export function TextDiff({ from, to }: { from: string; to: string }): ReactNode {
  const [layout] = useLayout();
  const patch = useMemo(() => textPatch(from, to, USUAL_CONTEXT), [from, to]);
  return (
    <div>
      <Suspense fallback={<Loading />}>
        <PatchView
          key={patch}
          path="document.txt"
          patch={patch}
          only={null}
          layout={layout}
          readWholeFile={async () => textPatch(from, to, WHOLE_FILE)}
          onHiddenThread={ignore}
          review={undefined}
        />
      </Suspense>
    </div>
  );
}
