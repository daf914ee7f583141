import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ComparePage } from "@/components/compare/compare-page";

export const metadata: Metadata = { title: "Compare" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <ComparePage goalId={(await params).id} />;
}
