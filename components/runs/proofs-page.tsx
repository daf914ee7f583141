"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { FilterBar } from "./filter-bar";
import { OpenRuns } from "./open-runs";
import { ProofList } from "./proof-list";
import { PublicKeyLink } from "./public-key-link";
import { StartRun } from "./start-run";
import { useProofFilter } from "./use-proof-filter";

export function ProofsPage(): ReactNode {
  const filter = useProofFilter();
  return (
    <Page width="wide">
      <PageHeader
        title="Run proofs"
        description="What Reins observed of each run, signed with this server's own key."
        actions={
          <>
            <PublicKeyLink />
            <DownloadLink href="/api/v1/proofs/export">
              <Download />
              Export all
            </DownloadLink>
            <StartRun />
          </>
        }
      />
      <div className="space-y-5">
        <FilterBar />
        <OpenRuns filter={filter} />
        <ProofList filter={filter} />
      </div>
    </Page>
  );
}
