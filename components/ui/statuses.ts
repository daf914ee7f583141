import {
  Archive,
  Ban,
  Bird,
  Camera,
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
  Snowflake,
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
  release: {
    snapshot: look(Camera, "neutral", "Snapshot", "Its definition is fixed. It has no successful simulation yet."),
    simulated: look(FlaskConical, "neutral", "Simulated", "A simulation succeeded. It has had no real run yet."),
    candidate: look(CircleArrowRight, "neutral", "Candidate", "It has real runs, but only those started by hand."),
    canary: look(Bird, "active", "Canary", "It gets a share of new work, and is compared with stable."),
    stable: look(CircleCheck, "ok", "Stable", "It gets all new work that no canary does."),
    retired: look(Archive, "neutral", "Retired", "Another release took its place."),
    rolled_back: look(Undo2, "danger", "Rolled back", "Its revision gets no more work."),
  },
  agent: {
    frozen: look(Snowflake, "attention", "Frozen", "It runs nothing until a release manager unfreezes it."),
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
  regression: {
    pending: look(Eye, "attention", "Pending", "It gates nothing until a reviewer accepts it."),
    accepted: look(ShieldCheck, "ok", "Accepted", "Each later release must pass it."),
    rejected: look(Ban, "neutral", "Rejected", "It gates nothing, and the same failure does not bring it back."),
  },
  replay: {
    unplayed: look(CircleDashed, "neutral", "Not replayed", "It has not been run on this revision."),
    running: look(LoaderCircle, "active", "Replaying", "It is being run, and is then judged."),
  },
  backtest: {
    worse: look(CircleX, "danger", "Worse", "It fails now, and did not before."),
    better: look(CircleCheck, "ok", "Better", "It failed before, and passes now."),
    same: look(CircleArrowRight, "neutral", "Same", "It has the verdict that it had before."),
    unknown: look(CircleQuestionMark, "unsure", "Not judged", "It was stopped, or has no check to be judged by."),
    pending: look(LoaderCircle, "active", "Replaying", "It is being run, or waits its turn."),
  },
  change: {
    draft: look(Eye, "attention", "Draft", "Nothing is written until a person confirms it."),
    running: look(LoaderCircle, "active", "Running", "Reins is at work on its sources."),
    applied: look(CircleCheck, "ok", "Applied", "Every step was seen in its source."),
    partial: look(OctagonAlert, "attention", "Partial", "Only some of its steps are known to be in effect."),
    undone: look(Undo2, "neutral", "Undone", "What it wrote has been put back."),
    needs_review: look(ShieldQuestionMark, "attention", "Needs review", "A write may or may not have been made."),
    dismissed: look(Ban, "neutral", "Dismissed", "A person chose not to apply it."),
    left_partial: look(CircleQuestionMark, "unsure", "Left partial", "A person chose to leave it part of the way."),
  },
  changeStep: {
    pending: look(CircleDashed, "neutral", "Not written", "Reins has not changed this resource."),
    writing: look(LoaderCircle, "active", "Writing", "The request is on its way."),
    applied: look(CircleCheck, "ok", "Applied", "The new values were read back from the source."),
    undone: look(Undo2, "neutral", "Undone", "The earlier values were read back from the source."),
    uncertain: look(ShieldQuestionMark, "attention", "Uncertain", "The write may or may not have been made."),
    abandoned: look(CircleQuestionMark, "unsure", "Let go", "Its outcome is unknown, and Reins leaves it alone."),
  },
  receipt: {
    written: look(CircleCheck, "ok", "Written", "The source read back as written."),
    refused: look(CircleX, "danger", "Refused", "The source turned the write down."),
    not_sent: look(CircleX, "danger", "Not sent", "No connection was made."),
    uncertain: look(CircleQuestionMark, "unsure", "Uncertain", "The write may or may not have been made."),
    matches_before: look(Eye, "neutral", "Matches before", "The source holds the values from before the change."),
    matches_after: look(Eye, "neutral", "Matches after", "The source holds the values from after the change."),
    matches_neither: look(CircleQuestionMark, "unsure", "Matches neither", "The source holds other values."),
    abandoned: look(CircleQuestionMark, "unsure", "Let go", "A person ended the hold without a known outcome."),
  },
  origin: {
    scripted: look(ScrollText, "unsure", "Scripted", "The replies come from a fixed script, not from a model."),
    simulation: look(FlaskConical, "unsure", "Simulation", "It has no outside effect, and counts in no score."),
  },
};

export type StatusKind = keyof typeof table;

export type StatusOf<Kind extends StatusKind> = keyof (typeof table)[Kind];

export const statuses: { [Kind in StatusKind]: Record<StatusOf<Kind>, Look> } = table;
