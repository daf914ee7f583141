import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { title } from "@/lib/base/text";

const address = z
  .url({ protocol: /^https?$/, error: "Give an https URL" })
  .max(2048)
  .refine((given) => !/^[^/]*\/\/[^/?#]*@/.test(given), "Leave out the user and password");

function base64Bytes(count: number): z.ZodString {
  const pattern = new RegExp(`^[\\w-]{${Math.ceil((count * 4) / 3)}}={0,2}$`);
  return z.string().regex(pattern, `Give the browser's ${count} bytes, as base64url`);
}

/** As a browser's `PushSubscription.toJSON()` has them. */
const subscription = { endpoint: address, keys: closedObject({ p256dh: base64Bytes(65), auth: base64Bytes(16) }) };

export const pushAddress = z.object(subscription);

export const slackAddress = z.object({ endpoint: address });

export const newDevice = closedObject({ name: title, ...subscription });

export type NewDevice = z.infer<typeof newDevice>;

const error = z.string().nullable().describe("Why the last message did not arrive");

export const deviceView = z.object({
  id: z.string(),
  name: z.string(),
  fingerprint: z.string().describe("SHA-256 of its endpoint, by which a browser can tell that it is this one"),
  error,
  created_at: z.iso.datetime(),
});

export type DeviceView = z.infer<typeof deviceView>;

export const settingsEdit = closedObject({
  slack_url: address.nullable().optional().describe("An incoming webhook. Null turns Slack off"),
  allow_private_host: z.boolean().optional().describe("For a push service or a chat server on your own network"),
});

export type SettingsEdit = z.infer<typeof settingsEdit>;

export const settingsView = z.object({
  slack: z.object({ host: z.string(), error }).nullable(),
  allow_private_host: z.boolean(),
});

export type SettingsView = z.infer<typeof settingsView>;

export const testResult = z.object({ error });
