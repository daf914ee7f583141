"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { stringify } from "yaml";
import { allAgents } from "@/components/api/lists";
import { Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { AgentSummary } from "@/lib/agents/schema";
import { DefinitionEditor } from "./definition-editor";
import { SaveBar } from "./save-bar";
import { useDraft } from "./use-draft";

/** It starts on a model that another agent already uses. */
function firstDraft(others: AgentSummary[]): string {
  return stringify({
    id: "new-agent",
    name: "New agent",
    llm: others.find((agent) => agent.llm && !agent.scripted)?.llm ?? { provider: "", model: "" },
    system_prompt: "",
  });
}

function Editor({ others }: { others: AgentSummary[] }): ReactNode {
  const router = useRouter();
  const [yaml] = useState(() => firstDraft(others));
  const draft = useDraft({ yaml, revision: null });
  return (
    <>
      <Page width="wide">
        <PageHeader
          back={{ href: "/agents", label: "Agents" }}
          title="New agent"
          description="Only an id is required, and a model or an outside agent to run on."
        />
        <DefinitionEditor draft={draft} />
      </Page>
      <SaveBar draft={draft} replaces={null} action="Create agent" onSaved={({ id }) => router.push(`/agents/${id}`)} />
    </>
  );
}

export function NewAgent(): ReactNode {
  return <Query of={useQuery(allAgents)}>{(others) => <Editor others={others} />}</Query>;
}
