import { expect } from "@playwright/test";
import { GitHubServer } from "@/lib/testing/github-server";
import { call, test } from "./goal-fixture";
import { expectAccessible, field, fill, press } from "./steps";

let github: GitHubServer;

test.beforeEach(async () => {
  github = await GitHubServer.start();
});

test.afterEach(() => github.stop());

test("an issue becomes a pull request, which a review steers and a merge ends", async ({ page, world }) => {
  const { repository, github: access } = github.project;
  await world.api.post("/projects", {
    id: "app",
    repository: repository.replace("//", `//x-access-token:${access.token}@`),
  });
  await world.agent("coder", ({ messages }) => {
    const { role, text } = messages.at(-1);
    const content = text.includes("warmer") ? "Hello, friend\n" : "Hello\n";
    return role === "user" ? call("write_file", { path: "a.txt", content }) : { text: "Added a greeting." };
  });

  async function approve(goalId) {
    const pending = async () => (await world.api.get(`/proposals?goal_id=${goalId}&status=pending`)).items;
    await expect.poll(pending).toHaveLength(1);
    const [{ id, commit }] = await pending();
    await page.goto(`${world.url}/reviews/${id}`);
    await world.api.post(`/proposals/${id}/approve`, { commit });
    await expect(page.getByRole("link", { name: "Pull request #1" })).toHaveAttribute("href", /\/pull\/1$/);
  }

  await page.goto(`${world.url}/settings/projects/app`);
  await field(page, "Deliver approved work").selectOption("By pull request");
  await press(page, "Save");
  await expect(page.getByText("Delivery by pull request needs a token")).toBeVisible();
  await fill(page, { "GitHub token": access.token, "API address": access.api_url });
  await press(page, "Save");
  await expect(field(page, "Name on GitHub")).toHaveValue("example/app");
  await expect(field(page, "GitHub token")).toHaveValue("");
  await expectAccessible(page);

  await page.goto(`${world.url}/goals/new`);
  await press(page, "From an issue");
  await fill(page, { "Issue URL": github.issue("Greet people", "The app should say hello.") });
  await press(page, "Start");
  await expect(page.getByRole("heading", { name: "Greet people" })).toBeVisible();
  const goalId = new URL(page.url()).pathname.split("/").at(-1);
  await approve(goalId);
  await expectAccessible(page);

  github.review(1, { state: "CHANGES_REQUESTED", comments: ["Make it warmer."] });
  await approve(goalId);
  github.merge(1, "squash");
  await expect(page.getByText("Merged by pull request #1.")).toBeVisible();

  expect(github.repository.bare.git("show", "main:a.txt")).toBe("Hello, friend");
  expect(world.output()).not.toContain(access.token);
});
