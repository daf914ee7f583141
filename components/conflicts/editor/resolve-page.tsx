"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowRight, Check, CircleCheck, CircleDashed } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { visibleName } from "@/components/diffs/visible-text";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { textIn } from "@/components/ui/form-data";
import { DecisionBar, Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { useStored } from "@/components/ui/use-stored";
import { useUrlState } from "@/components/ui/use-url-state";
import { plural } from "@/lib/base/text";
import { nameOfConflict } from "../names";
import { type Clash, useConflict } from "../use-conflict";
import { WayTaken } from "../way-taken";
import { Notes } from "../ways-forward";
import { FileEditor } from "./file-editor";
import { isSettled, type Settlement, settlements, toResolution } from "./settlements";

type OneFileProps = { id: string; path: string } & Omit<ComponentProps<typeof FileEditor>, "file">;

function OneFile({ id, path, ...editing }: OneFileProps): ReactNode {
  const file = useQuery(api.conflicts.file.queryOptions({ input: { id, path }, meta: { immutable: true } }));
  return <Query of={file}>{(loaded) => <FileEditor file={loaded} {...editing} />}</Query>;
}

function FileLabel({ path, settled }: { path: string; settled: boolean }): ReactNode {
  return (
    <>
      {settled ? <CircleCheck className="text-ok" /> : <CircleDashed />}
      <span className="font-mono text-xs">{visibleName(path)}</span>
      {settled && <span className="sr-only">, settled</span>}
    </>
  );
}

function Heading({ conflict, proposal }: Clash): ReactNode {
  const back = { href: `/conflicts/${conflict.id}`, label: nameOfConflict(conflict.kind, proposal.target_branch) };
  return <PageHeader back={back} title={`Resolve: ${conflict.title}`} />;
}

type SendProps = Clash & { files: Settlement[]; isReady: boolean; onSent: () => void };

function Send({ conflict: { id }, proposal, branch, files, isReady, onSent }: SendProps): ReactNode {
  const router = useRouter();

  async function send(data: FormData): Promise<void> {
    await client.conflicts.resolve({ id, notes: textIn(data, "notes"), files: files.map(toResolution) });
    router.replace(`/conflicts/${id}`);
    onSent();
  }

  return (
    <Confirm
      trigger={
        <Button variant="primary" permission="proposals.decide" refusal={proposal.approval_refusal} disabled={!isReady}>
          <Check />
          Resolve
        </Button>
      }
      title="Resolve manually"
      description={`Your result takes the proposal's place, with you as its approver. It lands on ${branch} once any required checks pass.`}
      action={`Merge into ${branch}`}
      onConfirm={send}
    >
      <Notes hint="They join the change's summary." />
    </Confirm>
  );
}

function Resolving(clash: Clash): ReactNode {
  const { id, paths } = clash.conflict;
  const [kept, keep] = useStored("conflict", id, settlements);
  const files = kept ?? [];
  const [linked, open] = useUrlState("file");
  const path = paths.includes(linked) ? linked : paths[0];
  const settled = new Set(files.filter(isSettled).map((file) => file.path));
  const place = paths.indexOf(path ?? "");
  const next = [...paths.slice(place + 1), ...paths.slice(0, place)].find((one) => !settled.has(one));
  const options = paths.map((value) => ({ value, label: <FileLabel path={value} settled={settled.has(value)} /> }));

  function settle(settlement: Settlement | undefined): void {
    const others = files.filter((file) => file.path !== path);
    keep(settlement ? [...others, settlement] : others);
  }

  return (
    <>
      <Page width="full">
        <Heading {...clash} />
        {path === undefined ? (
          <Callout>No file is in conflict, only the place of a folder. Resolve accepts git's merge as it is.</Callout>
        ) : (
          <div className="-mt-2 -mb-6 space-y-4">
            {paths.length > 1 && (
              <Segmented
                label="Files"
                options={options}
                value={path}
                onChange={open}
                className="max-w-full *:relative"
              />
            )}
            <OneFile
              key={path}
              id={id}
              path={path}
              settlement={files.find((file) => file.path === path)}
              onChange={settle}
            />
          </div>
        )}
      </Page>
      <DecisionBar>
        <p role="status" className="min-w-0 grow text-muted text-sm tabular-nums">
          {settled.size} of {plural(paths.length, "file")} settled
        </p>
        {next !== undefined && (
          <Button onClick={() => open(next)}>
            Next file
            <ArrowRight className="max-md:hidden" />
          </Button>
        )}
        <Send {...clash} files={files} isReady={settled.size === paths.length} onSent={() => keep(null)} />
      </DecisionBar>
    </>
  );
}

export function ResolvePage({ id }: { id: string }): ReactNode {
  const query = useConflict(id);
  if (query.data?.conflict.status === "open") {
    return <Resolving {...query.data} />;
  }
  return (
    <Page width="full">
      <Query of={query}>
        {(clash) => (
          <>
            <Heading {...clash} />
            <WayTaken {...clash} />
          </>
        )}
      </Query>
    </Page>
  );
}
