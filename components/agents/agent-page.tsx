"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, type Outputs } from "@/components/api/client";
import { Freeze } from "@/components/releases/freeze";
import { describeServing } from "@/components/releases/serving";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyId } from "@/components/ui/copy";
import { Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import { SHORT_HASH } from "@/lib/base/hashes";
import { AgentBadges } from "./agent-badges";
import { DefinitionEditor } from "./definition-editor";
import { HandOver } from "./hand-over";
import { ReliabilityFigure } from "./reliability";
import { Revisions } from "./revisions";
import { SaveBar } from "./save-bar";
import { useDraft } from "./use-draft";

function Agent({ agent }: { agent: Outputs["agents"]["get"] }): ReactNode {
  const { id, name, revision } = agent;
  const draft = useDraft(agent);
  const duty = useQuery(api.agents.gate.queryOptions({ input: { id } })).data?.duty;
  const [, openTab] = useUrlState("tab");
  // Typing on while a save is under way must not make that save look like someone else's.
  const [ownRevision, setOwnRevision] = useState<string>();
  const overtaken = revision !== draft.base && revision !== ownRevision;

  function editFrom(yaml: string): void {
    draft.write(yaml);
    openTab("");
  }

  return (
    <>
      <Page width="wide">
        <PageHeader
          back={{ href: "/agents", label: "Agents" }}
          title={name}
          badges={
            <>
              <AgentBadges agent={agent} />
              <CopyId value={revision} length={SHORT_HASH} />
            </>
          }
          description={
            <div className="flex flex-wrap items-center gap-x-5 gap-y-1">
              <span>Owned by {agent.owner.name}</span>
              <ReliabilityFigure reliability={agent.reliability} />
            </div>
          }
          actions={
            <>
              <HandOver agent={agent} />
              {!agent.frozen && <Freeze agent={agent} />}
              <ButtonLink href={`/releases/${id}`}>Releases</ButtonLink>
            </>
          }
        />
        {agent.stable && (
          <Callout className="mb-4" title={describeServing(agent)}>
            Saving changes nothing that serves. To put a change to work, take a snapshot of it on the Releases page.
          </Callout>
        )}
        {duty && (
          <Callout className="mb-4" title={`This is ${duty}`}>
            An edit changes that gate at once, so only an admin can save one until the agent has a stable release.
          </Callout>
        )}
        <Tabs
          label="Agent"
          tabs={[
            { value: "definition", label: "Definition", content: <DefinitionEditor draft={draft} /> },
            {
              value: "revisions",
              label: "Revisions",
              content: <Revisions agent={agent} onEdit={editFrom} />,
            },
          ]}
        />
      </Page>
      {draft.changed && (
        <SaveBar
          draft={draft}
          id={id}
          replaces={revision}
          permission={duty ? "projects.manage" : "agents.write"}
          onSaved={(saved) => setOwnRevision(saved.revision)}
          action={overtaken ? "Replace their revision" : "Save"}
        >
          {overtaken ? (
            <p role="status" className="mr-auto text-attention max-md:w-full">
              Someone has saved this agent since you began editing.
            </p>
          ) : (
            <p className="mr-auto text-muted max-md:hidden">Unsaved changes</p>
          )}
          <Button onClick={draft.discard}>Discard</Button>
        </SaveBar>
      )}
    </>
  );
}

export function AgentPage({ id }: { id: string }): ReactNode {
  const agent = useQuery(api.agents.get.queryOptions({ input: { id } }));
  return <Query of={agent}>{(data) => <Agent agent={data} />}</Query>;
}
