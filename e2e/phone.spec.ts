import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { expect } from "@playwright/test";
import { startPushService } from "@/lib/testing/push-service";
import { startServer } from "@/lib/testing/server";
import { call } from "./goal-fixture";
import { test } from "./landing-fixture";
import { button, expectAccessible, expectNoSidewaysScroll, fill, link, loseSession } from "./steps";

const password = "another long password";

test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true, permissions: ["notifications"] });

const tap = (page, name) => button(page, name).tap();

async function join(page, world, role) {
  const { url } = await world.api.post("/invitations", { email: `${role}@example.com`, roles: [role] });
  await loseSession(page);
  await page.goto(url);
  await fill(page, { Name: `The ${role}`, Password: password });
  await tap(page, "Create account");
  await expect(page.getByRole("heading", { name: "Inbox" })).toBeVisible();
}

/** A browser subscribes at its maker's push service, so that one call is answered with the loopback one. */
function subscribeAt({ endpoint, keys }) {
  if (location.href === "about:blank") {
    return;
  }
  let subscription = null;
  PushManager.prototype.getSubscription = () => Promise.resolve(subscription);
  PushManager.prototype.subscribe = () => {
    subscription = { endpoint, toJSON: () => ({ endpoint, keys }) };
    return Promise.resolve(subscription);
  };
}

/** Hands a message to the real service worker, and reads the notification that it shows. */
async function showOnDevice(page, message) {
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) => devtools.once("ServiceWorker.workerRegistrationUpdated", resolve));
  await devtools.send("ServiceWorker.enable");
  const [{ registrationId, scopeURL }] = (await registered).registrations;
  const push = { origin: new URL(scopeURL).origin, registrationId, data: JSON.stringify(message) };
  await devtools.send("ServiceWorker.deliverPushMessage", push);
  const shown = () =>
    page.evaluate(async (tag) => {
      const notifications = await (await navigator.serviceWorker.ready).getNotifications({ tag });
      return notifications.map(({ title, data }) => ({ title, url: data.url }));
    }, message.tag);
  await expect.poll(shown).toHaveLength(1);
  return (await shown())[0];
}

test("a reviewer follows notifications to approve and to reject, and a release manager steps in", async ({
  page,
  world,
  site,
}) => {
  const push = await startPushService();
  await site.create(
    { "greet.txt": "Hi\n" },
    { test_command: "grep Hello *.txt", require_tests: true, target: "candidate" },
  );
  await world.api.patch("/notifications", { allow_private_host: true });
  await page.addInitScript(subscribeAt, push.subscription);
  await join(page, world, "reviewer");
  await link(page, "Notifications").tap();
  await expect(page.getByText("Reins has no public address")).toBeVisible();
  await tap(page, "Turn on for this device");
  await expect(page.getByRole("list", { name: "Devices" })).toContainText("This device");
  await page.getByRole("button", { name: /^Send a test/ }).tap();
  await expect.poll(push.messages).toMatchObject([{ title: "Notifications work" }]);
  await expectAccessible(page);

  const { id } = await site.propose("Greet warmly", { "greet.txt": "Hello\n" });
  await expect.poll(push.messages).toHaveLength(2);
  const notification = await showOnDevice(page, push.messages()[1]);
  expect(notification.title).toBe("Proposal: Greet warmly");
  await loseSession(page);
  await page.goto(world.url + notification.url);
  await fill(page, { Email: "reviewer@example.com", Password: password });
  await tap(page, "Sign in");
  await page.getByText("grep Hello *.txt").tap();
  await expect(page.getByLabel("Output of test")).toContainText("Hello");
  await page.getByRole("article", { name: "greet.txt", exact: true }).scrollIntoViewIfNeeded();
  await page.locator("[data-line='1'][data-line-type=change-addition]").tap();
  await page.getByLabel("Comment on line 1").fill("Much better.");
  await tap(page, "Done");
  await tap(page, "Approve");
  await page.getByRole("button", { name: /^Merge into/ }).tap();
  await expect
    .poll(() => world.api.get(`/proposals/${id}`))
    .toMatchObject({ status: "applied", reviews: [{ author: "The reviewer", comments: [{ body: "Much better." }] }] });

  await world.agent("critic", () => call("submit_review", { verdict: "approve", notes: "Fine." }));
  await site.writer("hasty", { "more.txt": "More\n" });
  const settings = { workspace_review_policy: "hybrid", reviewer_agent_id: "critic" };
  const goal = await world.open({ project_id: "site", agent_id: "hasty", settings });
  await expect.poll(() => push.messages()[2]).toMatchObject({ title: expect.stringMatching(/^Lands in/) });
  await page.goto(world.url + push.messages()[2].url);
  await expect(page.getByRole("timer").first()).toBeVisible();
  await tap(page, "Reject");
  await page.getByRole("button", { name: /^Reject \w{7}$/ }).tap();
  await expect.poll(() => world.api.get(`/goals/${goal.id}`)).toMatchObject({ status: "cancelled" });
  await push.close();

  await page.goto(world.url);
  await tap(page, "Everyone's");
  await expect(page.getByRole("list", { name: "Decisions" })).toContainText(
    /The candidate of site.*Needs another role/,
  );
  await expectNoSidewaysScroll(page);
  await join(page, world, "release_manager");
  await link(page, "Promote: The candidate of site").tap();
  await expect(page.getByRole("link", { name: "Greet warmly" })).toBeVisible();

  for (const manner of ["gently", "rashly"]) {
    const yaml = `id: helper\nllm: {provider: local, model: any}\nsystem_prompt: Work ${manner}`;
    await world.api.put("/agents/helper", { yaml });
    const release = await world.api.post("/agents/helper/releases");
    await world.api.post(`/releases/${release.id}/promote`, { override_reason: "It is a small change." });
  }
  await tap(page, "More");
  await page.getByRole("menuitem", { name: "Releases" }).tap();
  await link(page, "helper").tap();
  await tap(page, "Freeze now");
  await tap(page, "Freeze helper");
  const stable = page.getByRole("group", { name: "Stable", exact: true });
  await tap(stable, "Roll back");
  await tap(page, "Roll back v2 to v1");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(stable).toContainText("v1");
  expect(await world.api.get("/agents/helper")).toMatchObject({ frozen: true });

  const stored = () => page.evaluate(async () => (await (await caches.open("offline")).keys()).map(({ url }) => url));
  expect([await page.evaluate(() => caches.keys()), await stored()]).toEqual([
    ["offline"],
    [`${world.url}/offline.html`],
  ]);
  await world.stop();
  await page.reload();
  await expect(page.getByRole("heading", { name: "Reins cannot be reached" })).toBeVisible();
});

test("the public address counts only if this very instance answers there, over HTTPS", async () => {
  const folder = test.info().outputPath();
  mkdirSync(folder, { recursive: true });
  const [key, cert] = [`${folder}/key.pem`, `${folder}/cert.pem`];
  const selfSigned = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...selfSigned.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  let upstream = "";
  const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) =>
    upstream ? request(upstream + url, (answer) => answer.pipe(response)).end() : response.end("Hello"),
  ).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const REINS_PUBLIC_URL = `https://127.0.0.1:${proxy.address().port}`;
  const server = await startServer({ env: { REINS_PUBLIC_URL, NODE_EXTRA_CA_CERTS: cert } });
  expect(await server.api.get("/notifications/reach")).toMatchObject({ status: "other_server" });
  upstream = server.url;
  expect(await server.api.get("/notifications/reach")).toMatchObject({ status: "loopback", url: REINS_PUBLIC_URL });

  const { icons } = await (await fetch(`${server.url}/manifest.webmanifest`)).json();
  for (const { src, sizes } of icons) {
    const png = Buffer.from(await (await fetch(server.url + src)).arrayBuffer());
    expect(`${png.toString("ascii", 1, 4)} ${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(`PNG ${sizes}`);
  }
  await server.stop();
  proxy.close();
});
