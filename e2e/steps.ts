// What a person does on a page. A `scope` is a page, or a part of one.
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const ADMIN = { Email: "admin@example.com", Password: "a long enough password" };

export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const card = (scope, name) => scope.getByRole("article", { name, exact: true });
export const press = (scope, name) => button(scope, name).click();
export const follow = (scope, name) => leaveBy(link(scope, name));

export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    await field(scope, label).fill(value);
  }
}

/** The old page stays up, and takes presses, until the new one is drawn. That is when the address changes. */
export async function leaveBy(control) {
  const page = control.page();
  const address = page.url();
  await control.click();
  await expect(page).not.toHaveURL(address);
}

/** On the page of the set-up link. */
export async function createFirstAdmin(page, Name = "First admin") {
  await fill(page, { Name, ...ADMIN });
  await press(page, "Create account");
  await expect(page.getByRole("heading", { name: "Welcome to Reins" })).toBeVisible();
}

/** Leaves the page first, since one that finds itself signed out goes to sign-in, and cuts short the next visit. */
export async function loseSession(page) {
  await page.goto("about:blank");
  await page.context().clearCookies();
}

/** No page has a frame, so axe can finish in the page itself, which takes a quarter of the time. */
export function axeFor(page) {
  return new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
}

export async function expectAccessible(page) {
  // Next streams a page's title, which may come after its content.
  await expect(page).toHaveTitle(/./);
  const { violations } = await axeFor(page).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

export async function expectNoSidewaysScroll(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, page.url()).toBeLessThanOrEqual(page.viewportSize().width);
}
