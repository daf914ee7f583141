import { client } from "@/components/api/client";

/** `obstacle` says why it cannot be notified, and `fingerprint` names its subscription if it has one. */
export type ThisDevice = { obstacle?: string; fingerprint?: string };

const BLOCKED = "This browser blocks notifications from Reins. Allow them in its settings for this site.";

/** In this order, since a browser's description also names those that it descends from. */
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari|iPhone/ };
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

function deviceName(): string {
  const { userAgent } = navigator;
  const [browser = "A browser"] = Object.entries(BROWSERS).find(([, mark]) => mark.test(userAgent)) ?? [];
  const system = SYSTEMS.find((name) => userAgent.includes(name));
  return system ? `${browser} on ${system}` : browser;
}

export function registerWorker(): Promise<ServiceWorkerRegistration> {
  return navigator.serviceWorker.register("/sw.js");
}

export async function readThisDevice(): Promise<ThisDevice> {
  if (!isSecureContext) {
    return { obstacle: "Notifications need HTTPS. Open Reins at its HTTPS address." };
  }
  if (!("serviceWorker" in navigator && "PushManager" in window)) {
    return {
      obstacle: "This browser has no notifications. On an iPhone, add Reins to the Home Screen and open it there.",
    };
  }
  if (Notification.permission === "denied") {
    return { obstacle: BLOCKED };
  }
  const subscription = await (await registerWorker()).pushManager.getSubscription();
  if (!subscription) {
    return {};
  }
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint));
  return { fingerprint: Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("") };
}

export async function turnOn(): Promise<void> {
  // First, since Safari asks only in direct answer to a press.
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error(BLOCKED);
  }
  const { public_key } = await client.notifications.pushKey();
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that the server does not know may have ended, or be bound to another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  await client.devices.create({ name: deviceName(), endpoint: subscription.endpoint, keys: { p256dh, auth } });
}
