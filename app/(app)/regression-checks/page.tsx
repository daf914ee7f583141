import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CheckList } from "@/components/regressions/check-list";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Regression checks" };

export default function RegressionChecksPage(): ReactNode {
  return (
    <Page>
      <PageHeader
        title="Regression checks"
        description="Failures that must not recur. Each later release of an agent must pass those that you accept."
      />
      <CheckList />
    </Page>
  );
}
