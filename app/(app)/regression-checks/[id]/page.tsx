import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CheckPage } from "@/components/regressions/check-page";

export const metadata: Metadata = { title: "Regression check" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <CheckPage key={id} id={id} />;
}
