import {
  Ban,
  CircleArrowRight,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  CircleX,
  Clock,
  Eye,
  FlaskConical,
  GitBranch,
  GitMerge,
  GitPullRequestArrow,
  GitPullRequestClosed,
  Hand,
  LoaderCircle,
  type LucideIcon,
  OctagonAlert,
  ScrollText,
  ShieldCheck,
  ShieldQuestionMark,
  ShieldX,
  Timer,
  Undo2,
} from "lucide-react";
import type { Tone } from "./tone";

export type Look = { icon: LucideIcon; tone: Tone; label: string; explanation: string };

function look(icon: LucideIcon, tone: Tone, label: string, explanation: string): Look {
  return { icon, tone, label, explanation };
}

const running = look(LoaderCircle, "active", "Running", "An agent is at work.");
const cancelled = look(Ban, "neutral", "Cancelled", "It was stopped before it finished.");

const table = {
  goal: {
    draft: look(CircleDashed, "neutral", "Draft", "Nothing runs until someone starts it."),
    running,
    waiting: look(Hand, "attention", "Waiting", "It needs a person before it can go on."),
    succeeded: look(CircleCheck, "ok", "Succeeded", "All of its work is done."),
    failed: look(CircleX, "danger", "Failed", "It ended without finishing its work."),
    cancelled,
  },
  unit: {
    pending: look(CircleDashed, "neutral", "Pending", "It has not started yet."),
    running,
    paused: look(CirclePause, "neutral", "Paused", "It keeps its work and can be resumed."),
    in_review: look(Eye, "attention", "In review", "Its proposal is waiting for a decision."),
    done: look(CircleCheck, "ok", "Done", "Its work is finished."),
    blocked: look(OctagonAlert, "attention", "Blocked", "It cannot go on until a person steps in."),
    superseded: look(CircleArrowRight, "neutral", "Superseded", "Other work took its place."),
    cancelled,
  },
  run: {
    queued: look(Clock, "neutral", "Queued", "It starts as soon as there is room."),
    running,
    waiting: look(Hand, "attention", "Waiting", "It is held up, and keeps its work meanwhile."),
    succeeded: look(CircleCheck, "ok", "Succeeded", "The agent finished, and no check failed."),
    failed: look(CircleX, "danger", "Failed", "It ended in an error, at a limit or on a failed check."),
    cancelled,
  },
  proposal: {
    checks_failed: look(CircleX, "danger", "Checks failed", "A required check did not pass on this commit."),
    pending: look(Eye, "attention", "Needs review", "It is waiting for a decision."),
    agent_review: look(LoaderCircle, "active", "Agent review", "An agent is reviewing it."),
    held: look(Hand, "attention", "Held up", "It is approved, and something is in the way of its landing."),
    pull_request: look(GitPullRequestArrow, "attention", "On GitHub", "It lands when its pull request is merged."),
    approved: look(CircleArrowRight, "active", "Approved", "It is approved, and has not landed yet."),
    applied: look(GitMerge, "ok", "Merged", "It has landed on its branch."),
    on_candidate: look(GitBranch, "ok", "On candidate", "It reaches the target when the candidate is promoted."),
    dropped: look(Undo2, "neutral", "Dropped", "It was taken off the candidate branch."),
    conflicted: look(OctagonAlert, "attention", "Conflicted", "It no longer merges cleanly."),
    rejected: look(GitPullRequestClosed, "neutral", "Rejected", "It was turned down, and will not land."),
    superseded: look(CircleArrowRight, "neutral", "Superseded", "Newer work took its place."),
    reverted: look(Undo2, "neutral", "Reverted", "It landed, and was then taken back."),
  },
  queue: {
    landing: look(LoaderCircle, "active", "Landing", "It is being merged, and checked in that form."),
    queued: look(Clock, "neutral", "Queued", "It lands after those ahead of it on its branch."),
    countdown: look(Timer, "active", "Counting down", "It takes its turn when its countdown ends."),
    waiting: look(Hand, "attention", "Held up", "Something is in its way. It holds up no other."),
  },
  conflict: {
    open: look(Hand, "attention", "Open", "It waits for a person to choose a way forward."),
    reconciling: look(CircleArrowRight, "active", "Reconciling", "A new unit is to combine both changes."),
    restarted: look(Undo2, "neutral", "Restarted", "The proposal was rejected, and its work began again."),
    resolved: look(CircleCheck, "ok", "Resolved", "Its files were settled."),
    closed: look(Ban, "neutral", "Closed", "Its work ended before it was settled."),
  },
  verification: {
    verified: look(ShieldCheck, "ok", "Verified", "It has acceptance checks, and every check passed."),
    failed: look(ShieldX, "danger", "Failed", "The run or one of its checks failed."),
    unverified: look(ShieldQuestionMark, "unsure", "Unverified", "It has no acceptance check, or a result is unknown."),
  },
  check: {
    pass: look(CircleCheck, "ok", "Pass", "What was observed meets the check."),
    fail: look(CircleX, "danger", "Fail", "What was observed does not meet the check."),
    unknown: look(CircleQuestionMark, "unsure", "Unknown", "Nothing that was observed settles it."),
  },
  origin: {
    scripted: look(ScrollText, "unsure", "Scripted", "The replies come from a fixed script, not from a model."),
    simulation: look(FlaskConical, "unsure", "Simulation", "It has no outside effect, and counts in no score."),
  },
};

export type StatusKind = keyof typeof table;

export type StatusOf<Kind extends StatusKind> = keyof (typeof table)[Kind];

export const statuses: { [Kind in StatusKind]: Record<StatusOf<Kind>, Look> } = table;
