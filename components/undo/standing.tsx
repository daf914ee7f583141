import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { describeProgress } from "@/lib/undo/describe-change";
import type { ChangeView } from "@/lib/undo/schema";

function Outcome({ change: { status, reason, dismissed_by, steps } }: { change: ChangeView }): ReactNode {
  if (dismissed_by !== null) {
    return (
      <Callout title={`${dismissed_by} left this change as it is`}>
        {[reason, status === "partial" && describeProgress(steps)].filter(Boolean).join("\n")}
      </Callout>
    );
  }
  switch (status) {
    case "needs_review":
      return (
        <Callout tone="attention" title="Nobody knows yet what was written">
          {reason}
          {"\nReins will not send it again, and holds other changes to these resources. Reconcile to read the source."}
        </Callout>
      );
    case "partial":
      return (
        <Callout tone="attention" title={describeProgress(steps)}>
          {reason}
        </Callout>
      );
    case "running":
      return <Callout tone="active">Reins is at work on the sources. This page follows it.</Callout>;
    default:
      return (
        reason && (
          <Callout tone="danger" title="The last attempt stopped">
            {reason}
          </Callout>
        )
      );
  }
}

/** Says what a person should know before they act, if there is anything. */
export function Standing({ change }: { change: ChangeView }): ReactNode {
  const holder = change.held_by;
  return (
    <>
      <Outcome change={change} />
      {holder && (
        <Callout title="Held by another change" action={<ButtonLink href={`/undo/${holder.id}`}>Open it</ButtonLink>}>
          “{holder.title}” shares a resource with this one, and{" "}
          {holder.status === "running" ? "is running." : "must be reconciled first."}
        </Callout>
      )}
    </>
  );
}
