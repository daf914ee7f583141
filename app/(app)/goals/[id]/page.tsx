import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GoalPage } from "@/components/goals/goal-page";

export const metadata: Metadata = { title: "Goal" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <GoalPage id={(await params).id} />;
}
