import {
  Bird,
  CirclePause,
  GitBranch,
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
import type { InboxItem } from "@/lib/inbox/schema";

export type Kind = {
  icon: LucideIcon;
  /** The main action, in one word, so that the rows stay in line. With no `call`, it leads to the page on which to decide. */
  action: string;
  call?: (item: { id: string }) => Promise<unknown>;
  blocked?: true;
};

export const kinds: Record<InboxItem["kind"], Kind> = {
  countdown: { icon: Timer, action: "Hold", call: client.proposals.hold },
  uncertain_write: { icon: ShieldQuestionMark, action: "Inspect", blocked: true },
  winner: { icon: Trophy, action: "Compare" },
  change: { icon: Undo2, action: "Review" },
  canary: { icon: Bird, action: "Open" },
  promotion: { icon: GitBranch, action: "Promote" },
  regression: { icon: ListChecks, action: "Review" },
  permission: { icon: SquareTerminal, action: "Decide" },
  question: { icon: MessageCircleQuestionMark, action: "Answer" },
  landing: { icon: GitPullRequestArrow, action: "Retry", call: client.proposals.retry },
  conflict: { icon: GitMergeConflict, action: "Resolve", blocked: true },
  review: { icon: GitPullRequest, action: "Review" },
  pull_request: { icon: GitPullRequestArrow, action: "Open" },
  plan: { icon: ListTree, action: "Review" },
  blocked: { icon: OctagonAlert, action: "Unblock", blocked: true },
  paused: { icon: CirclePause, action: "Resume", call: client.units.resume },
  frozen: { icon: Snowflake, action: "Open" },
  fault: { icon: TriangleAlert, action: "Retry", call: client.inbox.retryJob },
};
