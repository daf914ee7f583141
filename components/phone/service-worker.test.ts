import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";

const ORIGIN = "https://reins.example.com";

/** No browser lets a test press a notification, so the worker's own file is run with the event that it would get. */
async function pressNotification(url, openPaths) {
  const listeners = {};
  const windows = openPaths.map((path) => ({ url: ORIGIN + path, focus: vi.fn() }));
  const clients = { matchAll: async () => windows, openWindow: vi.fn() };
  const addEventListener = (type, listener) => Object.assign(listeners, { [type]: listener });
  const self = { addEventListener, clients, location: { origin: ORIGIN } };
  runInNewContext(readFileSync("public/sw.js", "utf8"), { self, URL });
  const notification = { data: { url }, close: vi.fn() };
  await new Promise((waitUntil) => listeners.notificationclick({ notification, waitUntil }));
  return { windows, clients, notification };
}

test("a pressed notification closes, and opens its decision beside a window that shows another page", async () => {
  const { windows, clients, notification } = await pressNotification("/reviews/a", ["/reviews/b"]);
  expect(notification.close).toHaveBeenCalledOnce();
  expect(clients.openWindow).toHaveBeenCalledExactlyOnceWith(`${ORIGIN}/reviews/a`);
  expect(windows[0].focus).not.toHaveBeenCalled();
});

test("a window that shows the decision already is brought forward", async () => {
  const { windows, clients } = await pressNotification("/goals/a?unit=b", ["/", "/goals/a?unit=b"]);
  expect(windows.map(({ focus }) => focus.mock.calls.length)).toEqual([0, 1]);
  expect(clients.openWindow).not.toHaveBeenCalled();
});
