"use client";

import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactElement, ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { FormDialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { List } from "@/components/ui/list";
import { LogView } from "@/components/ui/log-view";
import { DecisionBar, Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { shortCommit } from "@/lib/base/hashes";
import type { CheckDetail } from "@/lib/releases/regressions/schema";
import { isEmpty } from "@/lib/releases/replays/schema";
import { CheckEvidence } from "./check-evidence";
import { causes, demandsOf } from "./describe-check";

const CheckEditor = dynamic(async () => (await import("./check-editor")).CheckEditor, { ssr: false });

type OfCheck = { check: CheckDetail };

function Edit({ check, trigger }: OfCheck & { trigger: ReactElement }): ReactNode {
  return (
    <FormDialog
      wide
      title="Edit the check"
      description="A new input, base or expectation voids the replays so far."
      trigger={trigger}
    >
      {(close) => <CheckEditor check={check} onDone={close} />}
    </FormDialog>
  );
}

function Header({ check }: OfCheck): ReactNode {
  const { agent_id, cause, occurrences, status, decided_by } = check;
  const edit = (
    <Button permission="regressions.decide">
      <Pencil />
      Edit
    </Button>
  );
  return (
    <PageHeader
      back={{ href: "/regression-checks", label: "Regression checks" }}
      title={<span className="wrap-anywhere">{check.title}</span>}
      badges={
        <>
          <Status of="regression" value={status} />
          {check.scripted && <ScriptedBadge />}
        </>
      }
      description={
        <p className="flex flex-wrap gap-x-4 gap-y-1">
          <Link href={`/releases/${agent_id}`} className="link">
            {agent_id}
          </Link>
          <span>{causes[cause]}</span>
          {occurrences > 1 && <span>Seen {occurrences} times</span>}
          <RelativeTime at={check.created_at} />
          {decided_by && <span>{`${status === "accepted" ? "Accepted" : "Rejected"} by ${decided_by}`}</span>}
        </p>
      }
      actions={<Edit check={check} trigger={edit} />}
    />
  );
}

function Expectation({ check }: OfCheck): ReactNode {
  if (isEmpty(check.expectation)) {
    const complete = <Button permission="regressions.decide">Complete the check</Button>;
    return (
      <Callout tone="attention" title="This is a draft" action={<Edit check={check} trigger={complete} />}>
        Say what must hold next time, in a form that Reins can judge. Until then it cannot be accepted.
      </Callout>
    );
  }
  return (
    <List label="Expectation">
      {demandsOf(check.expectation).map(({ label, value }) => (
        <li key={`${label} ${value}`} className="flex flex-wrap items-baseline gap-x-3 px-3.5 py-2.5">
          <span className="text-muted">{label}</span>
          <code className="wrap-anywhere line-clamp-6 min-w-0 whitespace-pre-wrap text-xs">{value}</code>
        </li>
      ))}
    </List>
  );
}

/** What a reviewer should know before every later release is held to this check. */
function doubtAbout({ failing, replays }: CheckDetail): string | undefined {
  if (failing?.verdict === "pass") {
    return "The failing run meets this expectation, so the check would not have caught it.";
  }
  return replays.some(({ verdict }) => verdict === "pass") ? undefined : "No replay has passed it yet.";
}

function Decision({ check }: OfCheck): ReactNode {
  const { id, version, status, agent_id } = check;
  const doubt = doubtAbout(check);
  return (
    <DecisionBar>
      {status !== "rejected" && (
        <Confirm
          trigger={<Button permission="regressions.decide">Reject</Button>}
          title="Reject this check?"
          description={`It will gate no release of ${agent_id}, and the same failure will not bring it back. You can accept it later.`}
          action="Reject check"
          danger
          onConfirm={() => client.regressionChecks.reject({ id, version })}
        />
      )}
      {status !== "accepted" && (
        <Confirm
          trigger={
            <Button variant="primary" permission="regressions.decide" disabled={isEmpty(check.expectation)}>
              Accept
            </Button>
          }
          title="Accept this check?"
          description={`It will be replayed for each open and later release of ${agent_id}, which must pass it.`}
          action="Accept check"
          onConfirm={() => client.regressionChecks.accept({ id, version })}
        >
          {doubt && <Callout tone="unsure">{doubt}</Callout>}
        </Confirm>
      )}
    </DecisionBar>
  );
}

function Check({ check }: OfCheck): ReactNode {
  const { project_id, base_commit, proposal_id } = check;
  return (
    <>
      <Header check={check} />
      {proposal_id && (
        <Callout className="mb-8" action={<ButtonLink href={`/reviews/${proposal_id}`}>Open proposal</ButtonLink>}>
          <span className="wrap-anywhere">{check.reason}</span>
        </Callout>
      )}
      <Section title="Input" description={base_commit && `In ${project_id}, from ${shortCommit(base_commit)}`}>
        <LogView label="Input" text={check.input} from="start" />
      </Section>
      <Section title="Expectation">
        <Expectation check={check} />
      </Section>
      <CheckEvidence check={check} />
    </>
  );
}

export function CheckPage({ id }: { id: string }): ReactNode {
  const check = useQuery(api.regressionChecks.get.queryOptions({ input: { id } }));
  return (
    <>
      <Page>
        <Query of={check}>{(one) => <Check check={one} />}</Query>
      </Page>
      {check.data && <Decision check={check.data} />}
    </>
  );
}
