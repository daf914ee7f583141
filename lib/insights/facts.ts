/*
 * Each reader walks what was made in a span, a batch at a time, and yields facts with the runs behind them. Totals of
 * these are stored, so whatever is read here and can change needs a trigger: see `SpanTotals` in the schema.
 */
import { z } from "zod";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { runIdsOf } from "@/lib/proposals/proposal";
import { failureKind } from "@/lib/runs/failures";
import type { Proposal, Review, Run } from "@/prisma/generated/client";
import { inBatches, madeIn, type Span } from "./period";
import type { Fact } from "./tally";

export type Author = Pick<Run, "agentId" | "revision">;

export type Finding = { fact: Fact; at: Date; authors: Author[] };

type Judged = Pick<Proposal, "status" | "branch" | "approvedBy" | "createdAt"> & {
  reviews: Pick<Review, "verdict" | "userId" | "createdAt">[];
};

const REAL = { simulation: false, replayId: null };
const AUTHOR = { id: true, agentId: true, revision: true } as const;

const answered = z.object({ question_id: z.string() });

/** Leaves out each run that is not real. */
async function authorsOf(runIds: string[]): Promise<Map<string, Author>> {
  const authors = new Map<string, Author>();
  for (const ids of inBatches([...new Set(runIds)])) {
    for (const run of await db().run.findMany({ where: { id: { in: ids }, ...REAL }, select: AUTHOR })) {
      authors.set(run.id, run);
    }
  }
  return authors;
}

async function* runFindings(span: Span): AsyncGenerator<Finding> {
  const select = { ...AUTHOR, failure: true, scripted: true, createdAt: true } as const;
  const batches = madeIn(span, "run", (window) =>
    db().run.findMany({ ...window, where: { ...window.where, ...REAL }, select }),
  );
  for await (const runs of batches) {
    const ledgerIds = runs.map(({ id }) => ledgers.run(id));
    const spend = await spendOf(db(), ledgerIds);
    for (const run of runs) {
      const usd = spend.get(ledgers.run(run.id))?.usd ?? null;
      const source = { at: run.createdAt, authors: [run] };
      yield { ...source, fact: { kind: "run", usd, scripted: run.scripted } };
      if (run.failure !== null) {
        yield { ...source, fact: { kind: "failure", cause: failureKind.parse(run.failure) } };
      }
    }
  }
}

/** Null while it waits, and for one that was withdrawn unjudged, as when its goal is cancelled or a rival is picked. */
function isAccepted({ status, reviews }: Pick<Judged, "status" | "reviews">): boolean | null {
  if (status === "checks_failed") {
    return false;
  }
  if (status === "applied" || status === "reverted") {
    return true;
  }
  const last = reviews.at(-1);
  return status === "pending" || last === undefined ? null : last.verdict === "approve";
}

function factsOf(proposal: Judged, first: boolean): Fact[] {
  const { status, branch, approvedBy, reviews, createdAt } = proposal;
  // A person's resolution of a conflict is approved with no review. The agents' work had its verdict before.
  const isByHand = approvedBy !== null && reviews.length === 0;
  const accepted = isByHand ? null : isAccepted(proposal);
  const hasLanded = branch !== "staging" && (status === "applied" || status === "reverted");
  const byPerson = reviews.find((review) => review.userId !== null);
  const facts: (Fact | false)[] = [
    accepted !== null && { kind: "verdict", accepted, first },
    status === "checks_failed" && !isByHand && { kind: "failure", cause: "required_checks" },
    hasLanded && { kind: "landing", reverted: status === "reverted" },
    byPerson !== undefined && { kind: "wait", ms: byPerson.createdAt.getTime() - createdAt.getTime() },
  ];
  return facts.filter((fact) => fact !== false);
}

async function* proposalFindings(span: Span): AsyncGenerator<Finding> {
  const reviews = { select: { verdict: true, userId: true, createdAt: true }, orderBy: { id: "asc" } } as const;
  const own = { id: true, status: true, branch: true, goalId: true, unitId: true, runIds: true } as const;
  const select = { ...own, approvedBy: true, createdAt: true, reviews } as const;
  for await (const proposals of madeIn(span, "proposal", (window) => db().proposal.findMany({ ...window, select }))) {
    const authorOf = await authorsOf(proposals.flatMap(runIdsOf));
    const earliest = await db().proposal.groupBy({
      by: "unitId",
      where: { unitId: { in: proposals.map(({ unitId }) => unitId) } },
      _min: { id: true },
    });
    const firstIds = new Set(earliest.map(({ _min }) => _min.id));
    // A promotion carries work that was counted when it reached the candidate.
    const promotions = await db().goal.findMany({
      where: { id: { in: proposals.map(({ goalId }) => goalId) }, promotesSeq: { not: null } },
      select: { id: true },
    });
    const promotionIds = new Set(promotions.map(({ id }) => id));
    for (const proposal of proposals) {
      const authors = runIdsOf(proposal).flatMap((id) => authorOf.get(id) ?? []);
      if (authors.length > 0 && !promotionIds.has(proposal.goalId)) {
        yield* factsOf(proposal, firstIds.has(proposal.id)).map((fact) => ({ fact, at: proposal.createdAt, authors }));
      }
    }
  }
}

async function* questionFindings(span: Span): AsyncGenerator<Finding> {
  const select = { id: true, status: true, runId: true, goalId: true, createdAt: true } as const;
  for await (const asked of madeIn(span, "question", (window) => db().question.findMany({ ...window, select }))) {
    const questions = asked.filter(({ status }) => status === "answered");
    const authorOf = await authorsOf(questions.flatMap(({ runId }) => runId ?? []));
    const answers = await db().event.findMany({
      where: {
        via: { not: null },
        type: "question.answered",
        stream: { in: questions.flatMap(({ goalId, runId }) => goalId ?? runId ?? []) },
      },
      orderBy: { createdAt: "asc" },
      select: { data: true, createdAt: true },
    });
    const answeredAt = new Map(answers.map(({ data, createdAt }) => [fromJson(answered, data).question_id, createdAt]));
    for (const { id, runId, createdAt } of questions) {
      const [author, at] = [authorOf.get(runId ?? ""), answeredAt.get(id)];
      // With no run, it is Reins that asked, for leave to run a project's checks.
      if (at && (author || runId === null)) {
        const ms = at.getTime() - createdAt.getTime();
        yield { fact: { kind: "wait", ms }, at: createdAt, authors: author ? [author] : [] };
      }
    }
  }
}

export async function* findingsIn(span: Span): AsyncGenerator<Finding> {
  yield* runFindings(span);
  yield* proposalFindings(span);
  yield* questionFindings(span);
}
