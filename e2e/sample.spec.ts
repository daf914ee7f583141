import path from "node:path";
import { expect } from "@playwright/test";
import { openRepository } from "@/lib/testing/repository";
import { test } from "./browser-fixture";
import { expectAccessible, leaveBy, press } from "./steps";

test("the sample lands a fix with no key, and its proofs still open once it is removed", async ({ page, server }) => {
  await page.goto(`${server.url}/welcome`);
  await press(page, "Load the sample");
  await expect(page).toHaveURL(/\/goals\/.+/);
  if (!(await server.api.get("/instance")).sandbox.available) {
    await server.api.patch("/projects/sample", { settings: { allow_unconfined_commands: true } });
    await press(page, "Allow once");
  }
  const proposal = async () => (await server.api.get("/proposals")).items[0];
  await expect.poll(proposal).toMatchObject({ status: "pending", evidence: [{ exit_code: 0 }] });
  const { id, commit } = await proposal();
  await server.api.post(`/proposals/${id}/approve`, { commit });
  await expect.poll(proposal).toMatchObject({ status: "applied" });

  const landed = openRepository(path.join(server.dataDir, "sample-repository")).git("rev-parse", "HEAD");
  await page.goto(`${server.url}/runs?q=${landed}`);
  await expect(page.getByRole("link", { name: "Fix 11st, 12nd and 13rd" })).toBeVisible();

  await page.goto(`${server.url}/welcome`);
  await press(page, "Remove");
  await press(page, "Remove the sample");
  await expect(page.getByRole("button", { name: "Load the sample" })).toBeVisible();
  expect((await server.api.get("/goals")).items).toEqual([]);

  await page.goto(`${server.url}/runs`);
  await leaveBy(page.getByRole("link", { name: "Fix 11st, 12nd and 13rd" }));
  await expect(page.getByText("Unverified", { exact: true }).first()).toBeVisible();
  await expect(page.getByText("Valid, checked just now")).toBeVisible();
  await expect(page.getByRole("list", { name: "Calls" })).toContainText("node --test");
  await expect(page.getByRole("link", { name: "Open its goal" })).toBeHidden();
  await expectAccessible(page);
});
