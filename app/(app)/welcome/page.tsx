import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SampleCard } from "@/components/settings/sample";
import { Page, PageHeader } from "@/components/ui/page";
import { Guide } from "@/components/welcome/guide";

export const metadata: Metadata = { title: "Welcome" };

export default function WelcomePage(): ReactNode {
  return (
    <Page width="narrow">
      <PageHeader
        title="Welcome to Reins"
        description="Four steps lead from here to a change that you review and merge."
      />
      <div className="space-y-8">
        <SampleCard title="No key? Try the sample first" />
        <Guide />
      </div>
    </Page>
  );
}
