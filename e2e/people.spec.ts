import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { createRepository } from "@/lib/testing/repository";
import { freePort, startServer } from "@/lib/testing/server";
import { patient, test } from "./browser-fixture";
import { call } from "./goal-fixture";
import { CLIENT, NGINX, startNginx, startOidcProvider, startScriptedGitHub } from "./sign-in-fixture";
import { ADMIN, button, createFirstAdmin, expectAccessible, field, fill, leaveBy, loseSession, press } from "./steps";

const { Password: PASSWORD } = ADMIN;

const world = {};
const violations = [];

test.skip(!NGINX && !process.env.CI, "nginx is not installed.");
test.describe.configure({ mode: "serial" });

/** A browser of its own, which reaches Reins only through nginx. */
async function visit(address) {
  const options = { baseURL: world.site, ignoreHTTPSErrors: true, reducedMotion: "reduce", serviceWorkers: "block" };
  const context = patient(await world.browser.newContext(options));
  await context.exposeFunction("reportViolation", (violation) => violations.push(violation));
  await context.addInitScript(() =>
    document.addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI, sourceFile }) =>
      window.reportViolation(`${violatedDirective}: ${blockedURI} in ${sourceFile}`),
    ),
  );
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

const account = (page, name) => button(page, `Account: ${name}`);
const invite = (email, ...roles) => world.server.api.post("/invitations", { email, roles });

test.beforeAll(async ({ browser }) => {
  const port = await freePort();
  const site = `https://localhost:${port}`;
  const [oidc, github] = [await startOidcProvider(site), await startScriptedGitHub()];
  const env = {
    REINS_PUBLIC_URL: site,
    REINS_OIDC_ISSUER: oidc.url,
    REINS_OIDC_CLIENT_ID: CLIENT.id,
    REINS_OIDC_CLIENT_SECRET: CLIENT.secret,
    REINS_GITHUB_URL: github.url,
    REINS_GITHUB_CLIENT_ID: CLIENT.id,
    REINS_GITHUB_CLIENT_SECRET: CLIENT.secret,
  };
  const server = await startServer({ env });
  const model = await startModelServer(({ messages }) =>
    messages.at(-1).role === "tool"
      ? { text: "Done." }
      : call("write_file", { path: "greet.js", content: 'export const greeting = "Hello";\n' }),
  );
  Object.assign(world, { browser, site, oidc, github, server, model, nginx: await startNginx(port, server.url) });
  world.admin = await visit(server.setupLink);
  await createFirstAdmin(world.admin);
  await expect(world.admin).toHaveURL(`${site}/welcome`);
});

test.afterEach(() => expect(violations).toEqual([]));

test.afterAll(async () => {
  await Promise.all(world.browser.contexts().map((context) => context.close()));
  await Promise.all(["nginx", "server", "oidc", "github"].map((name) => world[name].stop()));
  await world.model.close();
});

test("through nginx, an invited reviewer hears of work live, approves it, and is then removed", async () => {
  const { admin, server, model } = world;
  const { api } = server;
  await admin.goto("/settings?tab=people");
  await press(admin, "Invite");
  await fill(admin, { Email: "reviewer@example.com" });
  await field(admin, "Member").uncheck();
  await field(admin, "Reviewer").check();
  await press(admin, "Create invitation");
  const reviewer = await visit(await field(admin, "Invitation link").inputValue());
  await press(admin, "Done");
  await fill(reviewer, { Name: "Invited reviewer", Password: PASSWORD });
  await press(reviewer, "Create account");
  await expect(account(reviewer, "Invited reviewer")).toBeVisible();
  await expect(admin.getByRole("list", { name: "People" })).toContainText("Invited reviewer");
  await expectAccessible(admin);

  const repository = createRepository();
  await api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url });
  await api.put("/agents/coder", { yaml: "id: coder\nllm: {provider: local, model: any}" });
  await api.post("/projects", { id: "site", repository: repository.path, settings: { require_other_approver: true } });
  const goal = await api.post("/goals", { title: "Greet", objective: "Greet.", project_id: "site", agent_id: "coder" });
  await admin.goto(`/goals/${goal.id}`);
  await press(admin, "Start");
  await expect(admin.locator(".react-flow__node").first()).toBeVisible();
  await leaveBy(reviewer.getByRole("link", { name: /Greet/ }).first());
  await expect(reviewer).toHaveURL(/\/reviews\//);

  await admin.goto(reviewer.url());
  await expect(button(admin, "Approve")).toBeDisabled();
  await expect(admin.getByText("You started this goal")).toBeVisible();
  await press(admin, "Assign: Any reviewer");
  await admin.getByRole("combobox").selectOption("Invited reviewer");
  await press(admin, "Assign");
  await expect(button(reviewer, "Assign: Invited reviewer")).toBeVisible();
  // A string is a token of its own only once the highlighter has run.
  await expect(reviewer.getByText('"Hello"', { exact: true })).toBeVisible();
  await press(reviewer, "Approve");
  await reviewer.getByRole("button", { name: /^Merge into/ }).click();
  await expect.poll(() => repository.git("log", "-1")).toContain("Invited reviewer <reviewer@example.com>");

  await reviewer.goto("/agents/coder");
  await expect(reviewer.locator(".cm-content")).toContainText("provider: local");
  await expect(button(reviewer, "Freeze now")).toHaveAttribute("title", /release manager or admin/);
  await admin.goto("/settings?tab=people");
  await press(admin, "Change the roles of Invited reviewer");
  await field(admin, "Release manager").check();
  await press(admin, "Save roles");
  await expect(button(reviewer, "Freeze now")).toBeEnabled();
  await press(admin, "Remove Invited reviewer");
  await press(admin.getByRole("dialog"), "Remove Invited reviewer");
  await expect(reviewer).toHaveURL(/\/sign-in\?next=%2Fagents%2Fcoder/);
});

test("a provider lets in only a verified address that was invited, and then only its subject", async () => {
  const { oidc, github, site } = world;
  const page = await visit("about:blank");
  async function signInAt(provider) {
    await loseSession(page);
    await page.goto("/account");
    await press(page, `Continue with ${provider}`);
  }

  const person = { sub: "one", name: "Single signer", email: "signer@example.com", email_verified: true };
  oidc.person = person;
  await signInAt("single sign-on");
  await expect(page.getByText("Ask an admin to invite you")).toBeVisible();
  await expectAccessible(page);
  await invite(person.email, "viewer");
  oidc.person = { ...person, email_verified: false };
  await signInAt("single sign-on");
  await expect(page.getByText("no verified email address")).toBeVisible();
  oidc.person = person;
  await signInAt("single sign-on");
  await expect(account(page, "Single signer")).toBeVisible();
  await expect(page).toHaveURL(`${site}/account`);
  oidc.person = { ...person, sub: "two" };
  await signInAt("single sign-on");
  await expect(page.getByText("tied to another account")).toBeVisible();

  github.user = { id: 7, login: "signer", name: null, email: "admin@example.com" };
  github.emails = [
    { email: "admin@example.com", primary: true, verified: false },
    { email: person.email, primary: false, verified: true },
  ];
  await signInAt("GitHub");
  await expect(account(page, "Single signer")).toBeVisible();
  await expect(page.getByText("Single sign-on, GitHub")).toBeVisible();
});

test("the command line resets a password beside the running server, and signing out voids a copied cookie", async () => {
  const { admin, server, site } = world;
  const env = { ...process.env, REINS_DATA_DIR: server.dataDir, REINS_PUBLIC_URL: site };
  const command = ["bin/reins.mjs", "reset-password", "admin@example.com"];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env });
  const page = await visit(stdout.match(/https:\S+/)[0]);
  await fill(page, { "New password": "the password after a reset" });
  await press(page, "Save password");
  await expect(admin).toHaveURL(/\/sign-in/);

  await account(page, "First admin").click();
  await page.getByRole("menuitem", { name: "Account" }).click();
  await press(page, "Change password");
  await fill(page, { "Current password": "the password after a reset", "New password": PASSWORD });
  await press(page, "Save password");
  await expect(page.getByText("Password changed")).toBeVisible();
  await fill(admin, ADMIN);
  await press(admin, "Sign in");
  await expect(account(admin, "First admin")).toBeVisible();

  const cookies = await admin.context().cookies();
  expect(cookies.find(({ name }) => name === "__Host-reins.session")).toMatchObject({ secure: true, httpOnly: true });
  await page.context().addCookies(cookies);
  await page.reload();
  await account(admin, "First admin").click();
  await admin.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/sign-in/);
});

test("markup that finds its way into a page runs no script", async () => {
  const page = await visit("/sign-in");
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="self.ran = 1">'));
  await expect.poll(() => violations).toEqual([expect.stringContaining("script-src")]);
  expect(await page.evaluate(() => self.ran)).toBeUndefined();
  violations.length = 0;
});
