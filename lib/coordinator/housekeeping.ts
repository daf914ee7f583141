import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "@/lib/base/limits";
import { clip } from "@/lib/base/text";
import { DAY_MS, HOUR_MS } from "@/lib/base/time-units";
import { answerToolNames } from "@/lib/base/tool-names";
import { goalStates } from "@/lib/goals/states";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { git } from "@/lib/platform/git/run-git";
import { log } from "@/lib/platform/log";
import { storeOf } from "@/lib/projects/store";
import { stepContent } from "@/lib/runs/schema";

const RUNS_AT_ONCE = 200;

/** These results are a person's or an agent's own words, and no log. */
const SPOKEN: string[] = ["ask_human", ...answerToolNames];

/** Tidies up an hour after the start, and then daily. A round that is missed is made good by the next. */
export async function keepHouse(stop: AbortSignal): Promise<void> {
  for (let waitMs = HOUR_MS; !stop.aborted; waitMs = DAY_MS) {
    try {
      await sleep(waitMs, undefined, { signal: stop, ref: false });
      await tidyUp(new Date(), stop);
    } catch (error) {
      log()[stop.aborted ? "debug" : "warn"]({ err: error }, "Housekeeping did not finish.");
    }
  }
}

export async function tidyUp(now: Date, stop: AbortSignal): Promise<void> {
  const { keepLogsDays } = config();
  if (keepLogsDays > 0) {
    await trimRunsBefore(new Date(now.getTime() - keepLogsDays * DAY_MS), stop);
  }
  for (const { id } of await db().project.findMany({ select: { id: true } })) {
    await packStore(storeOf(id), stop);
  }
}

async function trimRunsBefore(cutoff: Date, stop: AbortSignal): Promise<void> {
  let after: string | undefined = "";
  while (after !== undefined) {
    const runs: { id: string; goalId: string | null }[] = await db().run.findMany({
      where: { id: { gt: after }, trimmed: false, finishedAt: { lt: cutoff } },
      orderBy: { id: "asc" },
      take: RUNS_AT_ONCE,
      select: { id: true, goalId: true },
    });
    for (const run of runs) {
      stop.throwIfAborted();
      await transact((tx) => trimRun(tx, run));
    }
    after = runs.at(-1)?.id;
  }
}

/** A run of a goal that is still open may yet be continued, so it stays whole. */
async function trimRun(tx: Tx, { id, goalId }: { id: string; goalId: string | null }): Promise<void> {
  if (goalId && (await tx.goal.count({ where: { id: goalId, status: { in: goalStates.open } } })) > 0) {
    return;
  }
  for (const step of await tx.step.findMany({ where: { runId: id } })) {
    const content = fromJson(stepContent, step.content);
    if (content.kind === "tool" && !SPOKEN.includes(content.name) && content.text.length > limits.oldResultChars) {
      const text = clip(content.text, limits.oldResultChars);
      await tx.step.update({ where: { id: step.id }, data: { content: JSON.stringify({ ...content, text }) } });
    }
  }
  await tx.run.update({ where: { id }, data: { trimmed: true } });
}

/** Packs loose objects and refs. Unlike `git gc`, this drops no object, whether or not anything refers to it. */
async function packStore(gitDir: string, signal: AbortSignal): Promise<void> {
  if (existsSync(gitDir)) {
    await git(["repack", "-d", "-q", "--no-write-bitmap-index"], { gitDir, signal });
    await git(["pack-refs", "--all"], { gitDir, signal });
  }
}
