"use client";

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useActor } from "@/components/api/actor";
import { ActButton } from "@/components/goals/act-button";
import { withoutMarks } from "@/components/goals/plain-text";
import { TimeLeft } from "@/components/reviews/time-left";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Cost, RelativeTime } from "@/components/ui/figures";
import { Row } from "@/components/ui/list";
import { ScriptedBadge } from "@/components/ui/status";
import { roleNeeded } from "@/lib/access/roles";
import { type InboxItem, kindLabels } from "@/lib/inbox/schema";
import { kinds } from "./kinds";

function Whose({ item: { mine, assignee, barred_id, permission } }: { item: InboxItem }): ReactNode {
  const { id } = useActor();
  if (assignee) {
    return <Badge>{assignee.id === id ? "Assigned to you" : `Assigned to ${assignee.name}`}</Badge>;
  }
  if (barred_id === id) {
    return <Badge title="You started this goal.">Needs another approver</Badge>;
  }
  return !mine && <Badge title={roleNeeded(permission)}>Needs another role</Badge>;
}

export function InboxRow({ item }: { item: InboxItem }): ReactNode {
  const { icon: Icon, action, call } = kinds[item.kind];
  const verb = item.mine || call ? action : "Open";
  const look = { size: "sm", "aria-label": `${verb}: ${item.title}` } as const;
  return (
    <Row
      href={item.url === "/" ? undefined : item.url}
      leading={<Icon className={item.mine ? "text-attention" : undefined} />}
      title={item.title}
      badges={item.scripted && <ScriptedBadge />}
      detail={<span title={item.reason}>{item.kind === "question" ? withoutMarks(item.reason) : item.reason}</span>}
      meta={
        <>
          <Whose item={item} />
          {item.apply_at ? (
            <span className="font-medium text-attention">
              Lands in <TimeLeft until={item.apply_at} />
            </span>
          ) : (
            <span>{kindLabels[item.kind]}</span>
          )}
          <span className="max-md:empty:hidden md:w-22 md:text-right">
            {item.cost_usd !== undefined && <Cost usd={item.cost_usd} />}
          </span>
          <span className="md:w-16 md:text-right">
            <RelativeTime at={item.since} />
          </span>
        </>
      }
      actions={
        call ? (
          <ActButton {...look} className="md:w-21" permission={item.permission} act={() => call({ id: item.id })}>
            {verb}
          </ActButton>
        ) : (
          <ButtonLink
            {...look}
            href={item.url}
            className="max-md:-mx-3 max-md:w-11 max-md:border-none max-md:bg-transparent max-md:text-muted md:w-21"
          >
            <span className="max-md:hidden">{verb}</span>
            <ChevronRight className="md:hidden" />
          </ButtonLink>
        )
      }
    />
  );
}
