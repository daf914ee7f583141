import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import type { SeenRequest } from "@/lib/testing/model-server";
import { openRepository, type TestRepository } from "@/lib/testing/repository";
import type { TestServer } from "@/lib/testing/server";
import { all, verifiedChain } from "../keeping-fixture";
import { CALL_USD } from "./cast";
import type { Load } from "./load";

const idsOf = (items, status) => items.filter((item) => status.test(item.status)).map(({ id }) => id);

/** What lies outside Reins, and so can say what it really did. */
type World = { load: Load; target: TestRepository; requests: SeenRequest[] };

export async function checkInvariants(server: TestServer, { load, target, requests }: World): Promise<void> {
  const { api } = server;
  const [goals, runs, proposals, conflicts, changes] = await Promise.all(
    ["/goals", "/runs", "/proposals", "/conflicts", "/undo/changes"].map((route) => all(api, route)),
  );
  const { acknowledged } = load;

  await test.step("nothing acknowledged is lost", () => {
    expect(goals.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged.drafts));
    expect(idsOf(conflicts, /resolved/)).toEqual(expect.arrayContaining(acknowledged.resolutions));
    expect(idsOf(goals, /succeeded|waiting/)).toEqual(expect.arrayContaining(acknowledged.goals));
    expect(idsOf(runs, /succeeded/)).toEqual(expect.arrayContaining(acknowledged.runs));
    expect(idsOf(proposals, /applied|superseded/)).toEqual(expect.arrayContaining(acknowledged.approvals));
    expect(idsOf(changes, /applied|needs_review/)).toEqual(expect.arrayContaining(acknowledged.changes));
  });

  await test.step("the branch holds all the work of each goal that succeeded", () => {
    for (const { title } of goals.filter(({ status }) => status === "succeeded")) {
      for (const file of load.files.get(title) ?? []) {
        expect(target.git("show", `main:${file}`)).toBe(title);
      }
    }
  });

  await test.step("nothing is stuck", async () => {
    expect(idsOf(changes, /running|partial/)).toEqual([]);
    expect(idsOf(proposals, /approved|conflicted/)).toEqual([]);
    expect(runs.filter(({ status }) => status !== "succeeded")).toEqual([]);
    const unfinished = goals.filter(({ status }) => status !== "succeeded" && status !== "draft");
    expect(unfinished.filter(({ title, status }) => !title.startsWith("never") || status !== "waiting")).toEqual([]);
    expect((await api.get("/workers")).jobs.failed).toBe(0);
  });

  await test.step("nothing lands twice, or unapproved", () => {
    const landed = proposals.filter(({ status, gate }) => status === "applied" && gate === "workspace");
    const commits = target.git("rev-list", "--min-parents=1", "main").split("\n").filter(Boolean);
    expect(commits.sort()).toEqual(landed.map(({ landed_commit }) => landed_commit).sort());
    expect(landed.map(({ goal_id }) => goal_id).sort()).toEqual(idsOf(goals, /succeeded/).sort());
    expect(landed.filter(({ approved_by }) => approved_by === null)).toEqual([]);
    expect(target.git("ls-tree", "--name-only", "main")).not.toContain("never");
  });

  await test.step("no call is charged twice", async () => {
    for (const { id, agent_id, cost_usd } of runs) {
      const steps = (await all(api, `/runs/${id}/steps`)).map(({ content }) => content);
      const turns = requests
        .filter(({ model, messages }) => model === agent_id && messages[0].text === steps[0].text)
        .map(({ turn }) => turn);
      const replies = steps.filter(({ kind }) => kind === "reply").map((_, turn) => turn);
      expect(turns, "a run never goes back").toEqual(turns.toSorted());
      // Only a call that a kill cut short is made again, and that leaves the run's cost unknown.
      expect(cost_usd === null ? [...new Set(turns)] : turns).toEqual(replies);
      if (cost_usd !== null) {
        expect(cost_usd).toBeCloseTo(turns.length * CALL_USD, 8);
      }
    }
    for (const { id, spent_usd } of goals.filter((goal) => goal.spent_usd !== null)) {
      const costs = runs.filter(({ goal_id }) => goal_id === id).map(({ cost_usd }) => cost_usd);
      expect(spent_usd).toBeCloseTo(
        costs.reduce((sum, cost) => sum + cost, 0),
        8,
      );
    }
  });

  await test.step("nothing outside is written twice, or said to be written when it is not", () => {
    for (const { title, status } of changes) {
      const record = load.records.get(title);
      const allowed = { applied: [1], needs_review: [0, 1] }[status] ?? [0];
      expect(allowed).toContain(record.patches.length);
      expect(record.json()).toContain(record.patches.length === 1 ? "after" : "before");
    }
  });

  await test.step("the chain of proofs verifies, and git finds nothing wrong", async () => {
    const chain = await verifiedChain(server);
    expect(chain).toHaveLength(runs.length);
    for (const repository of [target, openRepository(path.join(projectFolder(server), "store.git"))]) {
      expect(repository.git("fsck", "--no-dangling")).toBe("");
    }
  });
}

export function projectFolder({ dataDir }: { dataDir: string }): string {
  const projects = path.join(dataDir, "projects");
  return path.join(projects, readdirSync(projects).find((name) => name.startsWith("project-")) ?? "");
}

/** The command lines of the processes that work in one of these folders, or name one. */
export function processesIn(folders: string[]): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      const traces = `${command} ${readlinkSync(`/proc/${pid}/cwd`)}`;
      return folders.some((folder) => traces.includes(folder)) ? [command.replaceAll("\0", " ")] : [];
    } catch {
      return [];
    }
  });
}
