import { cpSync } from "node:fs";
import { type BrowserContext, test as base, type Cookie, expect, type Page } from "@playwright/test";
import { newDataFolder, startServer, type TestServer } from "@/lib/testing/server";
import { createFirstAdmin } from "./steps";

/** Next adds its announcer once React has taken over. A page with none of its scripts has nothing to wait for. */
const HYDRATED = 'next-route-announcer, html:not(:has(script[src^="/_next/"]))';

/** A page has loaded before React has taken it over, and whatever is pressed or typed in between is lost. */
function awaitHydration(page: Page): void {
  for (const name of ["goto", "reload"] as const) {
    const load = page[name].bind(page);
    page[name] = async (...args) => {
      const response = await load(...args);
      await page.locator(HYDRATED).waitFor({ state: "attached" });
      return response;
    };
  }
}

/** Makes `goto` and `reload` wait until the page can be used. */
export function patient(context: BrowserContext): BrowserContext {
  return context.on("page", awaitHydration);
}

type SignedUp = { dataDir: string; cookies: Cookie[] };

/** Any test with a page. It fails if a page of its context throws. */
export const test = base.extend<{ server: TestServer }, { signedUp: SignedUp }>({
  contextOptions: { reducedMotion: "reduce" },

  context: async ({ context }, use) => {
    const thrown = [];
    await use(patient(context).on("weberror", (fault) => thrown.push(fault.error())));
    expect(thrown).toEqual([]);
  },

  /** Signing up costs more than most tests do, so each worker does it once, and keeps the data folder to copy. */
  signedUp: [
    async ({ browser }, use) => {
      const server = await startServer();
      const context = patient(await browser.newContext());
      const page = await context.newPage();
      await page.goto(server.setupLink);
      await createFirstAdmin(page);
      const cookies = await context.cookies();
      await context.close();
      await server.stop();
      await use({ dataDir: server.dataDir, cookies });
    },
    { scope: "worker", timeout: 120_000 },
  ],

  /** A server of the test's own, at which the browser is signed in as its first admin. */
  server: async ({ context, signedUp }, use) => {
    const dataDir = newDataFolder();
    cpSync(signedUp.dataDir, dataDir, { recursive: true });
    const server = await startServer({ dataDir });
    await context.addCookies(signedUp.cookies);
    await use(server);
    await server.stop();
  },
});
