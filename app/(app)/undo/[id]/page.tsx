import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ChangePage } from "@/components/undo/change-page";

export const metadata: Metadata = { title: "Change" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <ChangePage key={id} id={id} />;
}
