import type { Actor } from "@/lib/access/actor";
import { matcherFaults } from "@/lib/agents/output-matchers";
import { canonicalJson } from "@/lib/base/canonical-json";
import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { fieldName } from "@/lib/base/issues";
import type { Remark } from "@/lib/base/read-document";
import { db } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskSecrets } from "@/lib/platform/masking";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import { baseOf, loadRun } from "@/lib/runs/single-runs";
import type { RegressionCheck } from "@/prisma/generated/client";
import { fingerprintOf } from "../replays/replay";
import { type Expectation, isEmpty } from "../replays/schema";
import { loadCheck, refuseStale } from "./check";
import { replayForOpenReleases } from "./gate";
import { judgeSourceJob } from "./jobs";
import type { CheckEdit } from "./schema";

export async function editCheck(actor: Actor, { id, version, title, ...edit }: CheckEdit): Promise<void> {
  const { projectId } = await loadCheck(db(), id);
  if (edit.expectation) {
    requireJudgeable(edit.expectation, projectId);
  }
  if (edit.base_commit) {
    if (projectId === null) {
      throw new ReinsError("invalid_input", "base_commit: This check has no project. Leave this out.");
    }
    await baseOf({ project_id: projectId, base_commit: edit.base_commit });
  }
  await transact(async (tx) => {
    const check = await loadCheck(tx, id);
    refuseStale(check, version);
    if (check.status === "accepted" && edit.expectation && isEmpty(edit.expectation)) {
      throw new ReinsError("conflict", "expectation: An accepted check needs one. Reject the check to retire it.");
    }
    const terms = {
      input: edit.input === undefined ? check.input : maskSecrets(edit.input),
      baseCommit: edit.base_commit ?? check.baseCommit,
      expectation: edit.expectation ? JSON.stringify(edit.expectation) : check.expectation,
    };
    const voids = termsOf(terms) !== termsOf(check);
    const data = { title, ...terms, version: check.version + (voids ? 1 : 0) };
    const edited = await tx.regressionCheck.update({ where: { id }, data });
    if (voids) {
      await renewEvidence(tx, actor, edited);
    }
    recordChange(tx, actor, { kind: "regression_check", id, action: "updated" });
  });
}

function termsOf(check: Pick<RegressionCheck, "input" | "baseCommit" | "expectation">): string {
  return canonicalJson([check.input, check.baseCommit, JSON.parse(check.expectation)]);
}

/** Each part must be one that Reins can judge by itself, or the check could never pass. */
function requireJudgeable(expected: Expectation, projectId: string | null): void {
  const unjudgeable = expected.acceptance.flatMap(({ type }, index): Remark[] => {
    const path = ["acceptance", index, "type"];
    if (type === "business_outcome") {
      return [{ path, message: "Only a person can attest to this, and nobody does on a replay. Use another type." }];
    }
    const message = "This check has no project, so there are no files to run a command on. Use another type.";
    return type === "command_succeeds" && projectId === null ? [{ path, message }] : [];
  });
  const malformed = matcherFaults({ mission: expected }).map(({ path, message }) => ({ path: path.slice(1), message }));
  const [fault] = [...unjudgeable, ...malformed];
  if (fault) {
    throw new ReinsError("invalid_input", `${fieldName(["expectation", ...fault.path])}: ${fault.message}`);
  }
}

/** Evidence holds for one input and one expectation. The failing run is judged anew if it had this input. */
async function renewEvidence(tx: Tx, actor: Actor, check: RegressionCheck): Promise<void> {
  const { id: checkId, agentId, runId, expectation } = check;
  for (const replay of await tx.replay.findMany({ where: { checkId, verdict: null }, select: { runId: true } })) {
    await cancelIfOpen(tx, replay.runId, actor);
  }
  await tx.replay.deleteMany({ where: { checkId } });
  if (fingerprintOf(agentId, check) === check.fingerprint) {
    const { revision } = await loadRun(tx, runId);
    const id = newId("replay");
    await tx.replay.create({ data: { id, checkId, revision, runId, sourceRunId: runId, expectation } });
    enqueue(tx, judgeSourceJob, { replayId: id }, { queue: runId });
  }
  if (check.status === "accepted") {
    await replayForOpenReleases(tx, agentId, actor.id);
  }
}
