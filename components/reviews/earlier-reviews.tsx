import { Ban, CircleCheck, GitPullRequestClosed, type LucideIcon, MessageSquareDiff } from "lucide-react";
import type { ReactNode } from "react";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Section } from "@/components/ui/page";
import type { ProposalDetail, ReviewView } from "@/lib/proposals/schema";
import { CommentList } from "./comment-list";

const looks: Record<ReviewView["verdict"], { icon: LucideIcon; colour: string; verb: string }> = {
  approve: { icon: CircleCheck, colour: "text-ok", verb: "approved" },
  request_changes: { icon: MessageSquareDiff, colour: "text-muted", verb: "requested changes to" },
  block: { icon: Ban, colour: "text-danger", verb: "blocked" },
  reject: { icon: GitPullRequestClosed, colour: "text-muted", verb: "rejected" },
};

type ReviewProps = { review: ReviewView; subject: ReactNode; onOpen: (path: string) => void };

function Review({ review, subject, onOpen }: ReviewProps): ReactNode {
  const { icon: Icon, colour, verb } = looks[review.verdict];
  return (
    <li className="flex gap-2.5">
      <Icon className={`h-lh ${colour}`} />
      <div className="min-w-0 grow space-y-1.5">
        <p className="text-muted">
          {review.run_id ? (
            <Link href={`/runs/${review.run_id}`} className="link font-medium">
              {review.author}
            </Link>
          ) : (
            <span className="font-medium text-fg">{review.author}</span>
          )}{" "}
          {verb} {subject} · <RelativeTime at={review.created_at} />
        </p>
        {review.notes && <Markdown>{review.notes}</Markdown>}
        <CommentList comments={review.comments} onOpen={onOpen} />
      </div>
    </li>
  );
}

type EarlierReviewsProps = { proposal: ProposalDetail; onOpen: (path: string) => void };

/** Those of earlier revisions too, since they say what this one was meant to put right. */
export function EarlierReviews({ proposal: { id, revisions }, onOpen }: EarlierReviewsProps): ReactNode {
  const soFar = revisions.slice(0, revisions.findIndex((revision) => revision.id === id) + 1);
  const reviews = soFar.flatMap((revision, index) => {
    const link = (
      <Link href={`/reviews/${revision.id}`} className="link">
        revision {index + 1}
      </Link>
    );
    return revision.reviews.map((review) => (
      <Review key={review.id} review={review} subject={revision.id === id ? "this commit" : link} onOpen={onOpen} />
    ));
  });
  return (
    reviews.length > 0 && (
      <Section title="Reviews">
        <ol aria-label="Reviews" className="space-y-4">
          {reviews}
        </ol>
      </Section>
    )
  );
}
