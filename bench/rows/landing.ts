// From Approve to a commit on a branch that has moved and that nobody has checked out, against a kept worktree.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "@/lib/testing/model-server";
import { openRepository, scratchFolder, type TestRepository } from "@/lib/testing/repository";
import { startServer, type TestServer } from "@/lib/testing/server";
import { AGENT, addAgent } from "../agent";
import { type Comparison, compare, timed } from "../comparison";
import { createLargeRepository, sourcePath } from "../large-repository";
import { readUntil, timelineOf } from "../timeline";

type Change = { path: string; content: string };

/** Ends as a landing does: one synced commit on the tip, and the branch moved only if it is still there. */
const MERGE_IN_WORKTREE = `
  git checkout --quiet --detach main
  git cherry-pick "$1"
  git update-ref refs/heads/main HEAD HEAD^
`;

/** Long enough for the upkeep that follows a run or a landing to end, so that it slows neither side. */
const SETTLE_MS = 300;

let changes = 0;

function nextChange(): Change {
  changes += 1;
  return { path: sourcePath(changes * 37), content: `// Change ${changes}\n` };
}

function commitOnTip(repository: TestRepository, { path, content }: Change): string {
  repository.git("switch", "--quiet", "--detach", "main");
  return repository.commit({ [path]: content });
}

/** Moves the branch past the change's base, times `land`, and checks that it added that change and nothing else. */
async function landPastOtherWork(
  repository: TestRepository,
  change: Change,
  land: () => Promise<unknown>,
): Promise<number> {
  const tip = commitOnTip(repository, nextChange());
  repository.git("update-ref", "refs/heads/main", tip);
  await sleep(SETTLE_MS);
  const { ms } = await timed(land);
  assert.equal(repository.git("rev-parse", "main^@"), tip);
  assert.equal(repository.git("diff", "--name-only", tip, "main"), change.path);
  assert.equal(repository.git("show", `main:${change.path}`), change.content.trimEnd());
  return ms;
}

async function approve(server: TestServer, repository: TestRepository, change: Change): Promise<number> {
  const { api } = server;
  const goal = await api.post("/goals", { title: "Change", objective: "Edit.", project_id: "large", agent_id: AGENT });
  const timeline = await timelineOf(server, goal.id);
  await api.post(`/goals/${goal.id}/start`);
  await readUntil(timeline, '"proposal.created"');
  const [{ id, commit }] = (await api.get(`/proposals?goal_id=${goal.id}`)).items;
  const ms = await landPastOtherWork(repository, change, async () => {
    await api.post(`/proposals/${id}/approve`, { commit });
    await readUntil(timeline, '"status":"applied"');
  });
  await timeline.cancel();
  return ms;
}

function mergeInWorktree(repository: TestRepository, worktree: TestRepository): Promise<number> {
  const change = nextChange();
  const commit = commitOnTip(repository, change);
  const options = { cwd: worktree.path, env: { ...process.env, GIT_CONFIG_GLOBAL: devNull } };
  return landPastOtherWork(repository, change, async () =>
    execFileSync("sh", ["-ec", MERGE_IN_WORKTREE, "merge", commit], options),
  );
}

export async function* measure(): AsyncGenerator<Comparison> {
  const repository = createLargeRepository();
  const worktree = openRepository(scratchFolder());
  repository.git("worktree", "add", "--quiet", "--detach", worktree.path, "main");
  repository.git("config", "user.name", "Test");
  repository.git("config", "user.email", "test@example.com");
  repository.git("config", "core.fsync", "committed,reference");

  let change = nextChange();
  const models = await startModelServer(({ turn }) =>
    turn === 0 ? { toolCalls: [{ name: "write_file", input: change }] } : { text: "Done." },
  );
  const server = await startServer();
  await addAgent(server.api, models.url);
  await server.api.post("/projects", { id: "large", repository: repository.path, target_branch: "main" });

  yield await compare({
    name: "landing",
    target: 2,
    rounds: 15,
    reins() {
      change = nextChange();
      return approve(server, repository, change);
    },
    peer: () => mergeInWorktree(repository, worktree),
  });

  await server.stop();
  await models.close();
}
