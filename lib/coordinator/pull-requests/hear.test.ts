import { expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import {
  approveNext,
  branchOf,
  github,
  merged,
  opened,
  poll,
  published,
  read,
  statusOf,
  untilProposal,
  withGitHub,
} from "@/lib/testing/pull-requests";
import { named, reins, restartRuntime, steeringOf, withRuntime } from "@/lib/testing/runtime";

withRuntime();
withGitHub();

test("failed checks of both kinds are one signal, and the revision updates the same pull request", async () => {
  const proposal = await opened();
  const head = github.pull(1).head.sha;
  for (let index = 0; index < 100; index += 1) {
    github.check(head, `passing ${index}`, index % 2 ? "success" : null);
  }
  github.check(head, "stopped", "cancelled");
  await poll(proposal);
  expect(await steeringOf(proposal.goal_id)).toEqual([]);

  github.check(head, "unit", "failure", [{ path: "a.txt", start_line: 1, message: "Expected 2" }]);
  github.status(head, "lint", "error", "A stray tab");
  await reins.proposals.retry({ id: proposal.id });
  const revision = await published(await approveNext(proposal.goal_id));
  await poll(proposal);

  expect(await steeringOf(proposal.goal_id)).toEqual(["build_test: steered_in_place"]);
  expect(JSON.stringify(proposal.agent.requests().at(-1))).toMatch(/unit: failure.*line 1: Expected 2.*A stray tab/);
  expect(revision.pull_request).toEqual(proposal.pull_request);
  expect(github.pulls).toHaveLength(1);
  expect(github.repository.bare.git("show", `${github.pull(1).head.sha}:a.txt`)).toBe("revision 2");
});

test("a review is one signal with all its pages of comments, once submitted, and once only", async () => {
  const proposal = await opened();
  const comments = Array.from({ length: 130 }, (_, index) => `Point ${index}`);
  const review = github.review(1, { state: "PENDING", body: "Not yet.", comments });
  await poll(proposal);
  expect(await steeringOf(proposal.goal_id)).toEqual([]);

  review.state = "CHANGES_REQUESTED";
  await poll(proposal);
  await published(await approveNext(proposal.goal_id));
  await restartRuntime();
  await poll(proposal);

  expect(await steeringOf(proposal.goal_id)).toEqual(["human: steered_in_place"]);
  expect(JSON.stringify(proposal.agent.requests().at(-1))).toMatch(/member wrote.*Not yet.*a.txt, line 1: Point 129/);
});

test("strangers, bots and approvals are only noted, and reach no agent", async () => {
  const proposal = await opened();
  const asking = { state: "CHANGES_REQUESTED", body: "Do something else." };
  github.review(1, { ...asking, author_association: "CONTRIBUTOR" });
  github.review(1, { ...asking, user: { login: "lint[bot]", type: "Bot" } });
  github.review(1, { ...asking, user: null });
  github.review(1, { state: "APPROVED", comments: ["A small thing."] });
  await poll(proposal);

  const noted = ["reviewer", "reviewer", "reviewer", "human"].map((source) => `${source}: advisory_noted`);
  expect(await steeringOf(proposal.goal_id)).toEqual(noted);
  expect((await read(proposal)).status).toBe("approved");
  expect(await db().note.count({ where: { unitId: proposal.unit_id } })).toBe(0);
});

test("a person's commit on the branch is never overwritten", async () => {
  const proposal = await opened();
  const ours = github.pull(1).head.sha;
  const theirs = github.repository.push(branchOf(proposal), { "theirs.txt": "" });
  await reins.proposals.requestChanges({ ...named(proposal), notes: "Again." });
  const revision = await untilProposal(await approveNext(proposal.goal_id), ({ waiting_on }) => waiting_on);
  expect(revision.waiting_on).toMatch(new RegExp(`Someone has pushed.*${ours}`));
  expect(github.pull(1).head.sha).toBe(theirs);

  github.repository.bare.git("update-ref", `refs/heads/${branchOf(proposal)}`, ours);
  await reins.proposals.retry({ id: revision.id });
  await published(revision);
  expect(github.repository.bare.git("show", `${branchOf(proposal)}:a.txt`)).toBe("revision 2");
});

test("a conflict with the target gets its ways forward, and its resolution the same pull request", async () => {
  const proposal = await opened();
  github.repository.push("main", { "a.txt": "theirs\n" });
  await poll(proposal);
  const { conflict_id } = await untilProposal(proposal, ({ status }) => status === "conflicted");
  await reins.conflicts.resolve({ id: conflict_id, files: [{ path: "a.txt", content: "both\n" }] });

  await merged(await published((await reins.proposals.list({ goal_id: proposal.goal_id })).items[0]), "squash");
  expect(github.repository.bare.git("show", "main:a.txt")).toBe("both");
  expect(github.pulls).toHaveLength(1);
  expect(await statusOf(proposal)).toBe("succeeded");
});
