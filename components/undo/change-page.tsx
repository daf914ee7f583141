"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "@/components/api/client";
import { Button, type ButtonProps } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { FormError } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { DecisionBar, Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { ScriptedBadge } from "@/components/ui/status";
import { plural } from "@/lib/base/text";
import type { ChangeView, PreviewView } from "@/lib/undo/schema";
import { actionLabels } from "./action-labels";
import { ChangeStatus } from "./change-status";
import { Dismiss } from "./dismiss";
import { Receipts } from "./receipts";
import { Standing } from "./standing";
import { StepCard } from "./step-card";
import { type Previewing, usePreview } from "./use-preview";

const DOUBLE_PRESS_MS = 800;

type Shown = { change: ChangeView; previewing: Previewing };

function Byline({ change: { prepared_by, run_id, created_at } }: { change: ChangeView }): ReactNode {
  return (
    <>
      Prepared by {prepared_by} <RelativeTime at={created_at} />
      {run_id && (
        <>
          {" · "}
          <Link href={`/runs/${run_id}`} className="link">
            See the run
          </Link>
        </>
      )}
    </>
  );
}

function Preview({ change, preview }: { change: ChangeView; preview: PreviewView }): ReactNode {
  const { action, steps, expires_at } = preview;
  const { heading, promise } = actionLabels[action];
  const until = new Date(expires_at).toLocaleTimeString([], { timeStyle: "short" });
  return (
    <Section title={heading} description={`${promise} This preview is good until ${until}.`}>
      {steps.map((reading) => {
        const step = change.steps[reading.position - 1];
        const writing = action === "reconcile" ? undefined : action;
        return step && <StepCard key={step.position} step={step} reading={reading} writing={writing} />;
      })}
    </Section>
  );
}

function Body({ change, previewing: { preview, readings, error } }: Shown): ReactNode {
  return (
    <>
      <PageHeader
        title={change.title}
        back={{ href: "/undo", label: "Safe Undo" }}
        badges={
          <>
            <ChangeStatus change={change} />
            {change.scripted && <ScriptedBadge />}
          </>
        }
        description={<Byline change={change} />}
      />
      <div className="mb-8 space-y-3 empty:hidden">
        <FormError error={error} />
        <Standing change={change} />
      </div>
      {preview ? (
        <Preview change={change} preview={preview} />
      ) : (
        <Section title="Steps">
          {change.steps.map((step, index) => (
            <StepCard key={step.position} step={step} reading={readings[index]} />
          ))}
        </Section>
      )}
      <Receipts change={change} />
    </>
  );
}

/** It appears where the preview's button was, and the second half of a double click or tap is no decision. */
function ConfirmButton(props: ButtonProps): ReactNode {
  const [isReady, setReady] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setReady(true), DOUBLE_PRESS_MS);
    return () => clearTimeout(timer);
  }, []);
  return <Button variant="primary" permission="changes.decide" className="max-w-full" disabled={!isReady} {...props} />;
}

function Decision({ change, previewing }: Shown): ReactNode {
  const { preview, opening, isConfirming, open, confirm, close } = previewing;
  if (preview) {
    const [first, ...others] = preview.steps;
    const target = first && others.length === 0 ? first.resource_id : plural(preview.steps.length, "resource");
    return (
      <DecisionBar key="confirm">
        <Button disabled={isConfirming} onClick={close}>
          Go back
        </Button>
        <ConfirmButton pending={isConfirming} onClick={confirm}>
          <span className="truncate">{actionLabels[preview.action].confirm(target)}</span>
        </ConfirmButton>
      </DecisionBar>
    );
  }
  return (
    change.actions.length > 0 && (
      <DecisionBar key="choose">
        <Dismiss change={change} />
        {change.actions.toReversed().map((action) => (
          <Button
            key={action}
            variant={action === "undo" ? "secondary" : "primary"}
            permission="changes.prepare"
            pending={opening === action}
            onClick={() => open(action)}
          >
            {actionLabels[action].open}
          </Button>
        ))}
      </DecisionBar>
    )
  );
}

export function ChangePage({ id }: { id: string }): ReactNode {
  const query = useQuery(api.changes.get.queryOptions({ input: { id } }));
  const previewing = usePreview(id);
  return (
    <>
      <Page>
        <Query of={query}>{(change) => <Body change={change} previewing={previewing} />}</Query>
      </Page>
      {query.data && <Decision change={query.data} previewing={previewing} />}
    </>
  );
}
