import assert from "node:assert/strict";
import { type Browser, chromium, type Page } from "@playwright/test";
import type { TestServer } from "@/lib/testing/server";
import { findChromium } from "@/scripts/system-packages.mjs";
import { timed } from "./comparison";

/** How long a page must ask for nothing more before it counts as loaded. */
const QUIET_MS = 200;

/** Signed in as the server's first admin. */
export async function openBrowser({ setupLink }: TestServer): Promise<{ browser: Browser; page: Page }> {
  assert(setupLink);
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
  await page.goto(setupLink);
  const account = { Name: "First admin", Email: "admin@example.com", Password: "a long enough password" };
  for (const [label, value] of Object.entries(account)) {
    await page.getByLabel(label, { exact: true }).fill(value);
  }
  await page.getByRole("button", { name: "Create account" }).click();
  await page.waitForURL("**/welcome");
  await page.goto("about:blank");
  return { browser, page };
}

/** From navigation until the page has its heading, and no part of it is still loading. */
export async function loadPage(page: Page, address: string): Promise<number> {
  await page.goto("about:blank");
  const { ms, result } = await timed(async () => {
    const response = await page.goto(address, { waitUntil: "commit" });
    await page.waitForFunction(
      () =>
        document.querySelector("main h1") &&
        !document.querySelector('[aria-label="Loading"]') &&
        performance.getEntriesByType("resource").some(({ name }) => name.includes("/api/rpc/")),
    );
    return response;
  });
  assert.equal(result?.url(), address);
  assert.equal(result.status(), 200);
  return ms;
}

/** What the open page has fetched, once it has stopped. `bytes` is the size as sent, even if the cache had it. */
export async function fetchedBy(page: Page): Promise<{ url: string; bytes: number }[]> {
  await page.waitForFunction(
    (quietMs) =>
      performance
        .getEntriesByType("resource")
        .every((one) => one.startTime + one.duration < performance.now() - quietMs),
    QUIET_MS,
  );
  return page.evaluate(() =>
    performance.getEntriesByType("resource").map((one) => ({ url: one.name, bytes: one.toJSON().encodedBodySize })),
  );
}
