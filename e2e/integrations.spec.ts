import { expect } from "@playwright/test";
import { serveOnLoopback } from "@/lib/testing/loopback";
import { test } from "./goal-fixture";
import { expectAccessible, field, fill, press } from "./steps";

test("an admin adds a webhook and sees it delivered, and the API reference needs no other host", async ({
  page,
  world,
}) => {
  const hosts = new Set();
  page.on("request", (request) => hosts.add(new URL(request.url()).origin));
  const receiver = await serveOnLoopback((_, response) => response.end());
  await page.goto(`${world.url}/settings?tab=webhooks`);
  await press(page, "New webhook");
  await fill(page, { Id: "deploys", URL: receiver.url });
  await field(page, "Allow a private address").check();
  await press(page, "Add webhook");
  await expect(field(page, "Signing secret")).toHaveValue(/^whsec_/);
  await press(page, "Done");
  await press(page, "Edit deploys");
  await field(page, "run.status").uncheck();
  await press(page, "Save");
  await expect(page.getByRole("list", { name: "Webhooks" })).toContainText("goal.status, question.asked");
  await press(page, "Deliveries to deploys");
  await press(page, "Send a test event");
  await expect(page.getByRole("list", { name: "Deliveries" })).toContainText("Delivered");
  await receiver.close();

  await page.goto(`${world.url}/api-reference`);
  await field(page, "Search operations").fill("pick winner");
  await page.getByRole("button", { name: "/goals/{id}/pick-winner" }).click();
  await expect(page.getByText(`-d '{"unit_id":"UNIT_ID"}'`)).toBeVisible();
  await expect(page.getByText("This needs the reviewer or admin role.")).toBeVisible();
  await expectAccessible(page);
  await page.goto(`${world.url}/api-reference?operation=goals.create`);
  await expect(page.getByText("curl -X POST")).toBeInViewport();
  await page.goto(`${world.url}/api-reference?operation=questions.answer`);
  await expect(page.getByText(`-d '{"answer":"ANSWER"}'`)).toBeVisible();
  expect([...hosts]).toEqual([world.url]);

  const metrics = await page.request.get(`${world.url}/api/metrics`);
  expect(await metrics.text()).toContain("process_resident_memory_bytes");
});
