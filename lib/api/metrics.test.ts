import { expect, it } from "vitest";
import { withinOneDay } from "@/lib/testing/one-day";
import { createAgent, finishedRun, reins, withRuntime } from "@/lib/testing/runtime";
import { handleMetrics } from "./metrics";

withRuntime();

const scrape = (token) =>
  handleMetrics(
    new Request("http://127.0.0.1/api/metrics", { headers: token ? { authorization: `Bearer ${token}` } : {} }),
  );

it("gives a viewer the instance's figures, and nobody else anything", async () => {
  await withinOneDay();
  const agent = await createAgent(() => ({ text: "Done." }));
  await finishedRun({ agent_id: agent.id, input: "Go." });
  await reins.goals.create({ title: "Later", objective: "Not yet.", agent_id: agent.id });
  const { token } = await reins.tokens.create({ name: "Prometheus", roles: ["viewer"] });
  await scrape(token);
  const response = await scrape(token);
  const lines = (await response.text()).split("\n");
  expect(response.headers.get("content-type")).toContain("text/plain; version=0.0.4");
  expect(lines).toContain('reins_goals{status="draft"} 1');
  expect(lines).toContain(`reins_runs_finished_total{agent="${agent.id}",verification="unverified"} 1`);
  expect(lines).toContainEqual(expect.stringMatching(/^reins_spent_usd{period="day"} 0\.0*[1-9]/));
  expect((await scrape()).status).toBe(401);
});
