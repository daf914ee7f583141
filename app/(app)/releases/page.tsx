import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ServingList } from "@/components/releases/serving-list";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Releases" };

export default function ReleasesPage(): ReactNode {
  return (
    <Page>
      <PageHeader title="Releases" description="Which version of each agent serves, and which is on trial." />
      <ServingList />
    </Page>
  );
}
