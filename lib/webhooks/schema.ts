import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { announcedType } from "@/lib/base/events";
import { slug } from "@/lib/base/ids";
import { DeliveryStatus } from "@/prisma/generated/enums";

const url = z
  .url({ protocol: /^https?$/, error: "Give an http or https URL" })
  .max(2048)
  .refine((given) => !/^[^/]*\/\/[^/?#]*@/.test(given), "Leave out the user and password. Check the signature instead");

export const eventTypes = z.array(announcedType).min(1, "Name an event, or give null for all").nullable();

export const newWebhook = closedObject({
  id: slug,
  url,
  events: eventTypes.default(null),
  allow_private_host: z.boolean().default(false),
});

export const webhookEdit = closedObject({
  id: z.string(),
  url: url.optional(),
  events: eventTypes.optional(),
  allow_private_host: z.boolean().optional(),
});

export const webhookView = z.object({
  id: z.string(),
  url: z.string(),
  events: eventTypes.describe("Null for all"),
  allow_private_host: z.boolean(),
  created_at: z.iso.datetime(),
});

export type WebhookView = z.infer<typeof webhookView>;

export const deliveryView = z.object({
  id: z.string(),
  webhook_id: z.string(),
  message_id: z.string().describe("Sent as webhook-id"),
  type: z.string(),
  status: z.enum(DeliveryStatus),
  attempts: z.int(),
  result: z.string().nullable().describe("What came of the last attempt"),
  next_attempt_at: z.iso.datetime().nullable(),
  created_at: z.iso.datetime(),
});

export type DeliveryView = z.infer<typeof deliveryView>;
