import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Page, PageHeader } from "@/components/ui/page";
import { PrepareChange } from "@/components/undo/change-form";

export const metadata: Metadata = { title: "Prepare a change" };

export default function NewChangePage(): ReactNode {
  return (
    <Page width="narrow">
      <PageHeader
        title="Prepare a change"
        description="Reins records before and after. Nothing is written until a reviewer confirms it."
        back={{ href: "/undo", label: "Safe Undo" }}
      />
      <PrepareChange />
    </Page>
  );
}
