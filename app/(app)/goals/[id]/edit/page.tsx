import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EditDraft } from "@/components/goals/form/write-goal";

export const metadata: Metadata = { title: "Edit the draft" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <EditDraft id={(await params).id} />;
}
