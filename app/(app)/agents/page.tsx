import { Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentList } from "@/components/agents/agent-list";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Agents" };

export default function AgentsPage(): ReactNode {
  return (
    <Page>
      <PageHeader
        title="Agents"
        description="Each is a model with a prompt, tools and limits."
        actions={
          <ButtonLink href="/agents/new" variant="primary" permission="agents.write">
            <Plus />
            New agent
          </ButtonLink>
        }
      />
      <AgentList />
    </Page>
  );
}
