import { describe, expect, test, vi } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { runByDeputy } from "@/lib/platform/process/deputy";
import { approveNext, github, opened, poll, project_id, published, withGitHub } from "@/lib/testing/pull-requests";
import { eventsOf, reins, withRuntime } from "@/lib/testing/runtime";

vi.mock("@/lib/platform/process/deputy", { spy: true });

withRuntime();
withGitHub();

describe("the token", () => {
  test("is in no row, view, argument or model request", async () => {
    const proposal = await opened();
    github.review(1, { body: `Use ${github.token}` });
    await poll(proposal);
    await published(await approveNext(proposal.goal_id));

    const commands = vi.mocked(runByDeputy).mock.calls.flatMap(([{ argv }]) => argv);
    expect(commands).toContain("push");
    const seen = [
      await db().project.findMany(),
      await reins.projects.get({ id: project_id }),
      await eventsOf(proposal.goal_id),
      commands,
      proposal.agent.requests(),
    ];
    expect(JSON.stringify(seen)).not.toContain(github.token);
  });

  test("must be given again for another API, and cannot be removed while delivery needs it", async () => {
    const api_url = `${github.url}/other`;
    await expect(reins.projects.update({ id: project_id, github: { api_url } })).rejects.toThrow(
      "Give the token again",
    );
    await expect(reins.projects.update({ id: project_id, github: null })).rejects.toThrow("needs a token");
    const changed = await reins.projects.update({ id: project_id, github: { api_url, token: github.token } });
    expect(changed.github).toEqual({ repository: "example/app", api_url });
  });
});
