import { expect, it } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { leaseToken } from "@/lib/runs/remote/lease-token";
import { addProject, createAgent, gated, reins, until, withRuntime } from "@/lib/testing/runtime";
import { handleGit } from "./handle-git";

withRuntime();

it("opens one run's files to its lease, and only while that lease lasts", async () => {
  const [project, other] = [await addProject(), await addProject()];
  const agent = await createAgent(gated(() => ({})).script);
  const { id } = await reins.runs.create({ agent_id: agent.id, input: "Go.", project_id: project.id });
  await until(() => agent.requests().length > 0);
  const run = await db().run.findUniqueOrThrow({ where: { id } });
  const open = (token, { id: projectId }, service = "git-receive-pack") =>
    handleGit(
      new Request(`http://127.0.0.1/api/git/${projectId}.git/info/refs?service=${service}`, {
        headers: { authorization: `Bearer ${token}` },
      }),
    );

  const listed = await (await open(leaseToken(run), project, "git-upload-pack")).text();
  expect([...new Set(listed.match(/refs\/[\w/]+/g))]).toEqual(["refs/lease/base", "refs/lease/head"]);
  expect((await open(leaseToken(run), project)).status).toBe(200);
  expect((await open(leaseToken(run), other)).status).toBe(403);
  expect((await open(leaseToken({ ...run, version: run.version - 1 }), project)).status).toBe(403);
  await reins.runs.cancel({ id });
  expect((await open(leaseToken(run), project)).status).toBe(403);
});
