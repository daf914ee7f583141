import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReplayPage } from "@/components/replay/replay-page";

export const metadata: Metadata = { title: "Trajectory Replay" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <ReplayPage id={(await params).id} />;
}
