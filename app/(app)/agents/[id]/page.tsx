import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentPage } from "@/components/agents/agent-page";

type Props = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).id };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <AgentPage id={(await params).id} />;
}
