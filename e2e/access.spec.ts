import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { limits } from "@/lib/base/limits";
import { serveOnLoopback } from "@/lib/testing/loopback";
import { startServer, type TestServer } from "@/lib/testing/server";
import { patient, test } from "./browser-fixture";
import { ADMIN, createFirstAdmin, fill, loseSession, press } from "./steps";

let server: TestServer;

test.afterEach(() => server.stop());

async function setUp(page) {
  await page.goto(server.setupLink);
  await createFirstAdmin(page);
  await expect(page).toHaveURL(new URL("/welcome", server.setupLink).href);
}

async function signIn(page, Password = ADMIN.Password) {
  await fill(page, { ...ADMIN, Password });
  await press(page, "Sign in");
}

/** Asked from beside the page, which may be on its way to sign-in. */
const statusOfMe = async (page) => (await page.request.get(new URL("/api/v1/me", page.url()).href)).status();

/** The paths under app/ that have such a file, with a made-up value for each parameter. */
function pathsWith(file) {
  return readdirSync("app", { recursive: true })
    .map((name) => `/${name}`)
    .filter((name) => name.endsWith(`/${file}`))
    .map((name) => name.replace(/\/\([^/]+\)|\/[^/]+$/g, "").replace(/\[+[^/]+\]/g, "some.png") || "/");
}

test("every page, route and operation refuses a signed-out client", async () => {
  server = await startServer();
  const ask = (path, init) => fetch(server.url + path, { redirect: "manual", ...init });
  const pages = pathsWith("page.tsx").filter(
    (path) => !["/sign-in", "/setup", "/join", "/reset-password"].includes(path),
  );
  expect(pages).toContain("/");
  for (const path of [...pages, "/no/such/page"]) {
    for (const init of [{}, { headers: { rsc: "1" } }, { method: "POST" }]) {
      const { headers } = await ask(`${path}?tab=1`, init);
      expect(headers.get("location"), path).toBe(`/sign-in?${new URLSearchParams({ next: `${path}?tab=1` })}`);
    }
  }
  const routes = pathsWith("route.ts").filter((path) => !/^\/api\/(auth|health|git)\b/.test(path));
  for (const path of [...routes, "/api/v1/openapi.json", "/api/git/site.git/info/refs?service=git-upload-pack"]) {
    expect([307, 401], path).toContain((await ask(path)).status);
  }
  for (const [path, item] of Object.entries((await server.api.get("/openapi.json")).paths)) {
    for (const [method, { operationId }] of Object.entries(item)) {
      const rest = await ask(`/api/v1${path.replace(/\{.+?\}/g, "id")}`, { method: method.toUpperCase() });
      const rpc = await ask(`/api/rpc/${operationId.replaceAll(".", "/")}`, { method: "POST" });
      expect([rest.status, rpc.status], operationId).toEqual([401, 401]);
    }
  }
  for (const path of ["/sw.js", "/offline.html", "/manifest.webmanifest", "/icon.svg", "/icons/192.png"]) {
    expect((await ask(path)).status, path).toBe(200);
  }
  const health = await ask("/api/health");
  expect([health.status, health.headers.get("x-powered-by")]).toEqual([200, null]);
  const policy = async () => (await ask("/sign-in")).headers.get("content-security-policy");
  expect(await policy()).toMatch(/script-src 'nonce-[\w-]{43}' 'strict-dynamic' 'wasm-unsafe-eval';/);
  expect(await policy()).not.toBe(await policy());
  expect((await ask("/sign-in", { method: "POST", headers: { "sec-fetch-site": "cross-site" } })).status).toBe(403);
});

test("the set-up link works once, and its session outlasts a restart", async ({ page, browser }) => {
  server = await startServer();
  const late = await patient(await browser.newContext()).newPage();
  await late.goto(server.setupLink);
  await setUp(page);
  await fill(late, { ...ADMIN, Name: "Second", Email: "second@example.com" });
  await press(late, "Create account");
  await expect(late.getByText("has been used or replaced")).toBeVisible();
  expect(await statusOfMe(late)).toBe(401);
  await late.context().close();

  await server.stop();
  server = await startServer({ dataDir: server.dataDir, env: { PORT: new URL(server.url).port } });
  expect(server.setupLink).toBeNull();
  expect(await statusOfMe(page)).toBe(200);
});

test("signing in returns to the page asked for, on the same host name and no other site", async ({ page }) => {
  server = await startServer();
  await setUp(page);
  for (const origin of [server.url, server.url.replace("127.0.0.1", "localhost")]) {
    await loseSession(page);
    await page.goto(`${origin}/welcome?from=link`);
    await signIn(page, "not the password");
    await expect(page.getByText("The email or the password is wrong")).toBeVisible();
    await signIn(page);
    await expect(page).toHaveURL(`${origin}/welcome?from=link`);
  }

  await loseSession(page);
  await page.goto(`${server.url}/sign-in`);
  await page.locator("input[name=next]").evaluate(
    (input, value) => {
      input.form.addEventListener("formdata", ({ formData }) => formData.set("next", value));
    },
    `//localhost:${new URL(server.url).port}/welcome`,
  );
  await signIn(page);
  await expect(page).toHaveURL(`${server.url}/`);

  await page.getByRole("button", { name: "First admin" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  expect(await statusOfMe(page)).toBe(401);
});

test("parallel guesses at next-auth's own route lock out a new browser, and not a known one", async ({
  page,
  request,
}) => {
  server = await startServer();
  await setUp(page);
  const { csrfToken } = await (await request.get(`${server.url}/api/auth/csrf`)).json();
  const guess = async () => {
    const options = { form: { csrfToken, email: ADMIN.Email, password: "a wrong guess" }, maxRedirects: 0 };
    const response = await request.post(`${server.url}/api/auth/callback/credentials`, options);
    return new URL(response.headers().location).searchParams.get("code");
  };
  const codes = await Promise.all(Array.from({ length: limits.signInAttempts + 5 }, guess));
  expect(codes.filter((code) => code === "rate_limited")).toHaveLength(5);

  await page.goto("about:blank");
  await page.context().clearCookies({ name: "reins.session" });
  await page.goto(`${server.url}/sign-in`);
  await signIn(page);
  await expect(page).toHaveURL(`${server.url}/`);

  await loseSession(page);
  await page.goto(`${server.url}/sign-in`);
  await signIn(page);
  await expect(page.getByText("Too many sign-in attempts")).toBeVisible();
});

test("a page on another port cannot act with the session cookie", async ({ page }) => {
  server = await startServer();
  await setUp(page);
  const other = await serveOnLoopback((_request, response) => response.end("Another site"));
  await page.goto(other.url);
  await other.close();
  const token = { name: "Forged", roles: ["admin"] };
  for (const [path, body] of [
    ["/api/v1/tokens", token],
    ["/api/rpc/tokens/create", { json: token }],
  ]) {
    const init = { method: "POST", mode: "no-cors", credentials: "include", body: JSON.stringify(body) };
    const answer = page.waitForResponse(server.url + path);
    await page.evaluate(([url, options]) => fetch(url, options).catch(() => null), [server.url + path, init]);
    expect((await answer).status()).toBe(403);
  }
  expect((await server.api.get("/tokens")).items).toHaveLength(1);
});
