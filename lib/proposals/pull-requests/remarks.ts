import { z } from "zod";
import type { GitHubClient } from "./client";
import { type Remark, type Review, type ReviewComment, review, reviewComment } from "./replies";

/** What is new in one review. */
export type Remarks = {
  /** One for the review and for each comment, so that none is acted on twice. */
  keys: string[];
  author: string;
  /** A person who belongs to the repository, as against a bot or a stranger. */
  isInsider: boolean;
  asksForChanges: boolean;
  text: string;
  paths: string[];
};

const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];

/** Comments that come with an approval, or whose review was dismissed, are advice. */
const ASKING = ["CHANGES_REQUESTED", "COMMENTED"];

export async function readRemarks(client: GitHubClient, number: number, heard: Set<string>): Promise<Remarks[]> {
  const reviews = await client.list(`/pulls/${number}/reviews`, z.array(review));
  const comments = await client.list(`/pulls/${number}/comments`, z.array(reviewComment));
  return newRemarks(reviews, comments, heard);
}

/** A review that is not submitted, or not listed yet, is left for a later poll with all its comments. */
function newRemarks(reviews: Review[], comments: ReviewComment[], heard: Set<string>): Remarks[] {
  const unheard = comments.filter(({ id }) => !heard.has(`comment:${id}`));
  const byReview = Map.groupBy(unheard, (comment) => comment.pull_request_review_id);
  const submitted = reviews
    .filter(({ state }) => state !== "PENDING")
    .map((one) => gather(one, heard.has(`review:${one.id}`) ? null : one, byReview.get(one.id) ?? []));
  const loose = (byReview.get(null) ?? []).map((comment) =>
    gather({ ...comment, state: "COMMENTED" }, null, [comment]),
  );
  return [...submitted, ...loose].filter(({ text }) => text !== "");
}

function isInsider({ user, author_association }: Remark): boolean {
  return user?.type === "User" && INSIDERS.includes(author_association);
}

function located({ path, line, original_line, side, body }: ReviewComment): string {
  const number = line ?? original_line;
  const place = number ? `, line ${number}${side === "LEFT" ? " before the change" : ""}` : "";
  return `${path}${place}: ${body}`;
}

function gather(source: Review, unheard: Review | null, comments: ReviewComment[]): Remarks {
  const verdict = unheard?.state === "CHANGES_REQUESTED" ? "Changes are requested." : "";
  return {
    keys: [...(unheard ? [`review:${unheard.id}`] : []), ...comments.map(({ id }) => `comment:${id}`)],
    author: source.user?.login ?? "A deleted account",
    isInsider: [source, ...comments].every(isInsider),
    asksForChanges: ASKING.includes(source.state),
    text: [unheard?.body.trim() || verdict, ...comments.map(located)].filter(Boolean).join("\n\n"),
    paths: comments.map(({ path }) => path),
  };
}
