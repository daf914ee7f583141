// It keeps the offline page and nothing else, so no private data outlasts a sign-out.
const CACHE = "offline";
const OFFLINE_PAGE = "/offline.html";

self.addEventListener("install", (event) => {
  self.skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.add(OFFLINE_PAGE)));
});

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  // Downloads and the steps of a sign-in are left to the browser.
  if (request.mode === "navigate" && request.method === "GET" && !pathname.startsWith("/api/")) {
    event.respondWith(fetch(request).catch(() => caches.match(OFFLINE_PAGE)));
  }
});

self.addEventListener("push", (event) => {
  const { title, body, url, tag, urgent } = event.data.json();
  const look = { icon: "/icons/192.png", badge: "/icons/badge.png", requireInteraction: urgent };
  event.waitUntil(self.registration.showNotification(title, { ...look, body, tag, data: { url } }));
});

/** A window that shows another page is left alone, since it may hold a review that is half written. */
async function openDecision(path) {
  const { href } = new URL(path, self.location.origin);
  const windows = await self.clients.matchAll({ type: "window" });
  const showing = windows.find(({ url }) => url === href);
  await (showing ? showing.focus() : self.clients.openWindow(href));
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openDecision(event.notification.data.url));
});
