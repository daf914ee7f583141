import { Ban, Check, Clock, GitMerge, GitMergeConflict, Hand, Undo2, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import type { LineProps } from "./line";
import { commitLink, nameIn, quote, sentence } from "./phrases";
import type { BeatOf } from "./story";

const WAYS: Record<string, string> = { reconciling: "Reconcile", restarted: "Restart", resolved: "Resolve manually" };

export function describeReview({ data }: BeatOf<"proposal.reviewed">): LineProps {
  const about = (verb: string): ReactNode =>
    sentence(
      data.author,
      <>
        {verb} {commitLink(data)}
      </>,
    );
  const children = data.notes && quote("Notes", data.notes);
  if (data.verdict === "approve") {
    return { icon: Check, tone: "ok", headline: about("approved"), children };
  }
  if (data.verdict === "reject") {
    return { icon: Ban, headline: about("rejected"), children };
  }
  // Its notes follow as a signal.
  return { icon: Undo2, headline: about(data.verdict === "block" ? "blocked" : "requested changes to") };
}

export function describeProposal(beat: BeatOf<"proposal.status">): LineProps {
  const { status, reason } = beat.data;
  const link = commitLink(beat.data);
  switch (status) {
    case "applied":
      return {
        icon: GitMerge,
        tone: "ok",
        headline: sentence(
          "Merged",
          <>
            {link} {reason}
          </>,
        ),
      };
    case "reverted":
      return {
        icon: Undo2,
        headline: sentence(
          "Taken back",
          <>
            {link} {reason}
          </>,
        ),
      };
    case "pending":
      return { icon: Hand, headline: sentence(nameIn(beat), <>held {link} for a person's review</>) };
    default:
      return {
        icon: Clock,
        headline: (
          <span className="text-muted">
            {link} {reason}
          </span>
        ),
      };
  }
}

export function describeConflict(beat: BeatOf<"conflict.status">): LineProps {
  const { conflict_id, status, reason } = beat.data;
  const link = (text: string): ReactNode => (
    <Link href={`/conflicts/${conflict_id}`} className="link">
      {text}
    </Link>
  );
  if (status === "open") {
    return { icon: GitMergeConflict, headline: sentence("Met", <>{link("a conflict")} with newer work</>) };
  }
  return {
    icon: GitMergeConflict,
    headline: sentence(
      nameIn(beat),
      <>
        chose {WAYS[status]} for {link("the conflict")}
      </>,
    ),
    children: reason && quote("Notes", reason),
  };
}

export function describeAssignment(beat: BeatOf<"proposal.assigned">): LineProps {
  const { assignee } = beat.data;
  const link = commitLink(beat.data);
  const act =
    assignee === null ? (
      <>unassigned {link}</>
    ) : (
      <>
        assigned {link} to {assignee}
      </>
    );
  return { icon: UserRound, headline: sentence(nameIn(beat), act) };
}
