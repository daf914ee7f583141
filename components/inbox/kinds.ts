import {
  Bird,
  CirclePause,
  GitMergeConflict,
  GitPullRequest,
  GitPullRequestArrow,
  ListChecks,
  ListTree,
  type LucideIcon,
  MessageCircleQuestionMark,
  OctagonAlert,
  ShieldQuestionMark,
  Snowflake,
  SquareTerminal,
  Timer,
  TriangleAlert,
  Trophy,
  Undo2,
} from "lucide-react";
import { client } from "@/components/api/client";
import type { Permission } from "@/lib/access/roles";
import type { InboxItem } from "@/lib/inbox/schema";

export type Kind = {
  icon: LucideIcon;
  label: string;
  /** The main action. With no `call`, it leads to the page on which to decide. */
  action: string;
  call?: { permission: Permission; run: (item: { id: string }) => Promise<unknown> };
  blocked?: true;
};

export const kinds: Record<InboxItem["kind"], Kind> = {
  countdown: {
    icon: Timer,
    label: "Countdown",
    action: "Hold",
    call: { permission: "proposals.decide", run: client.proposals.hold },
  },
  uncertain_write: { icon: ShieldQuestionMark, label: "Uncertain write", action: "Inspect", blocked: true },
  winner: { icon: Trophy, label: "Winner to pick", action: "Compare Results" },
  change: { icon: Undo2, label: "Outside change", action: "Review" },
  canary: { icon: Bird, label: "Canary verdict", action: "Open" },
  regression: { icon: ListChecks, label: "Regression check", action: "Review" },
  permission: { icon: SquareTerminal, label: "Permission", action: "Decide" },
  question: { icon: MessageCircleQuestionMark, label: "Question", action: "Answer" },
  landing: {
    icon: GitPullRequestArrow,
    label: "Landing held up",
    action: "Retry",
    call: { permission: "proposals.decide", run: client.proposals.retry },
  },
  conflict: { icon: GitMergeConflict, label: "Conflict", action: "Resolve", blocked: true },
  review: { icon: GitPullRequest, label: "Proposal", action: "Review" },
  pull_request: { icon: GitPullRequestArrow, label: "Pull request", action: "Open" },
  plan: { icon: ListTree, label: "Plan", action: "Review" },
  blocked: { icon: OctagonAlert, label: "Blocked", action: "Unblock", blocked: true },
  paused: {
    icon: CirclePause,
    label: "Paused",
    action: "Resume",
    call: { permission: "goals.write", run: client.units.resume },
  },
  frozen: { icon: Snowflake, label: "Frozen agent", action: "Open" },
  fault: {
    icon: TriangleAlert,
    label: "Fault",
    action: "Retry",
    call: { permission: "goals.write", run: client.inbox.retryJob },
  },
};
