import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConflictPage } from "@/components/conflicts/conflict-page";

export const metadata: Metadata = { title: "Conflict" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <ConflictPage key={id} id={id} />;
}
