"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyId } from "@/components/ui/copy";
import { Select } from "@/components/ui/field";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { statuses } from "@/components/ui/statuses";
import { useUrlState } from "@/components/ui/use-url-state";
import { SHORT_HASH } from "@/lib/base/hashes";
import { readPages } from "@/lib/base/read-pages";
import type { ReleaseSummary } from "@/lib/releases/schema";
import { beforeTraffic } from "@/lib/releases/states";
import { Freeze, Unfreeze } from "./freeze";
import { History } from "./history";
import { Pipeline } from "./pipeline/pipeline";
import { ReleaseDetail } from "./release-detail";
import { RollBack } from "./roll-back";
import { describeServing, type Standing } from "./serving";
import { useRelease } from "./use-release";

type Released = { agent: Standing; releases: ReleaseSummary[] };

function RollbackAlert({ release: { id, name } }: { release: ReleaseSummary }): ReactNode {
  const dismiss = useMutation(api.releases.dismissAlert.mutationOptions());
  const action = (
    <Button permission="releases.manage" pending={dismiss.isPending} onClick={() => dismiss.mutate({ id })}>
      Dismiss
    </Button>
  );
  return (
    <Callout tone="attention" title={`Reins rolled back ${name}`} action={action}>
      It failed more often than stable, and gets no more work.
    </Callout>
  );
}

function Notices({ agent, releases }: Released): ReactNode {
  return (
    <div className="mb-6 space-y-3 empty:hidden">
      {agent.frozen && (
        <Callout tone="attention" title={`${agent.name} is frozen`} action={<Unfreeze agent={agent} />}>
          It starts no run, and its work lands only with a person's approval. You can still roll back and promote.
        </Callout>
      )}
      {releases.map((release) => release.alerting && <RollbackAlert key={release.id} release={release} />)}
    </div>
  );
}

type ShownProps = { shown: ReleaseSummary; releases: ReleaseSummary[]; onChoose: (id: string) => void };

function Shown({ shown, releases, onChoose }: ShownProps): ReactNode {
  const title = (
    <span className="flex flex-wrap items-center gap-x-3">
      Release {shown.name} <Status of="release" value={shown.stage} />
    </span>
  );
  const actions = (
    <>
      <CopyId value={shown.revision} length={SHORT_HASH} />
      <Select aria-label="Release" value={shown.id} onChange={({ target }) => onChoose(target.value)} className="w-44">
        {releases.map(({ id, name, stage }) => (
          <option key={id} value={id}>
            {name} · {statuses.release[stage].label}
          </option>
        ))}
      </Select>
    </>
  );
  return (
    <Section title={title} actions={actions}>
      <Query of={useRelease(shown.id)}>{(release) => <ReleaseDetail key={release.id} release={release} />}</Query>
    </Section>
  );
}

function AgentReleases({ agent, releases }: Released): ReactNode {
  const [chosenId, choose] = useUrlState("release");
  const [, openTab] = useUrlState("tab");
  const chosen = releases.find(({ id }) => id === chosenId);
  const [newest] = releases;
  const upcoming = [chosen, newest].find((release) => release && beforeTraffic.includes(release.stage));
  const shown = chosen ?? agent.canary ?? newest;
  const next = useRelease(upcoming?.id).data;
  const canary = useRelease(agent.canary?.id).data;

  function show(id: string, tab = ""): void {
    choose(id);
    openTab(tab);
  }

  return (
    <Page width="wide">
      <PageHeader
        back={{ href: "/releases", label: "Releases" }}
        title={agent.name}
        badges={agent.scripted && <ScriptedBadge />}
        description={describeServing(agent)}
        actions={
          <>
            {agent.stable && <RollBack agentId={agent.id} channel={agent.canary ? "canary" : "stable"} />}
            {!agent.frozen && <Freeze agent={agent} />}
          </>
        }
      />
      <Notices agent={agent} releases={releases} />
      <section aria-label="Pipeline">
        <Pipeline agent={agent} releases={releases} next={next} canary={canary} show={show} />
      </section>
      {shown && <Shown shown={shown} releases={releases} onChoose={choose} />}
      <Section title="History">
        <History agentId={agent.id} />
      </Section>
    </Page>
  );
}

async function readReleased(id: string): Promise<Released> {
  const listed = readPages((query) => client.agents.releases({ ...query, id }));
  const [agent, releases] = await Promise.all([client.agents.get({ id }), listed]);
  return { agent, releases };
}

export function ReleasesPage({ id }: { id: string }): ReactNode {
  const released = useQuery({ queryKey: [...api.agents.releases.key(), id], queryFn: () => readReleased(id) });
  return <Query of={released}>{(data) => <AgentReleases {...data} />}</Query>;
}
