import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ResolvePage } from "@/components/conflicts/editor/resolve-page";

export const metadata: Metadata = { title: "Resolve manually" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <ResolvePage key={id} id={id} />;
}
