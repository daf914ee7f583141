"use client";

import type { ReactNode } from "react";
import { ActButton } from "@/components/goals/act-button";
import { withoutMarks } from "@/components/goals/plain-text";
import { TimeLeft } from "@/components/reviews/time-left";
import { ButtonLink } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { Row } from "@/components/ui/list";
import { ScriptedBadge } from "@/components/ui/status";
import type { InboxItem } from "@/lib/inbox/schema";
import { kinds } from "./kinds";

export function InboxRow({ item }: { item: InboxItem }): ReactNode {
  const { icon: Icon, label, action, call } = kinds[item.kind];
  // A conflicted unit is a blocked one, and its ways forward are on its goal's page.
  const href = item.kind === "conflict" ? `/goals/${item.goal_id}` : item.url;
  const look = { size: "sm", className: "w-18", "aria-label": `${action}: ${item.title}` } as const;
  return (
    <Row
      href={href === "/" ? undefined : href}
      leading={<Icon className="text-attention" />}
      title={item.title}
      badges={item.scripted && <ScriptedBadge />}
      detail={<span title={item.reason}>{item.kind === "question" ? withoutMarks(item.reason) : item.reason}</span>}
      meta={
        <>
          {item.apply_at ? (
            <span className="font-medium text-attention">
              Lands in <TimeLeft until={item.apply_at} />
            </span>
          ) : (
            <span>{label}</span>
          )}
          <span className="md:w-16 md:text-right">
            <RelativeTime at={item.since} />
          </span>
        </>
      }
      actions={
        call ? (
          <ActButton {...look} permission={call.permission} act={() => call.run({ id: item.id })}>
            {action}
          </ActButton>
        ) : (
          <ButtonLink {...look} href={href}>
            {action}
          </ButtonLink>
        )
      }
    />
  );
}
